(* What the operators of the kernel's core language mean. This is the only Coq file that a reader must
   agree with: Table.v is generated from checker/kernel/axioms.py, and the rest are proofs.

   + - * exp sin cos atan pi Abs Min Max are the standard library's. *)

Require Import Reals.
Open Scope R_scope.

(* Where a real function has no value, a core term is some fixed number. Every row is stated for all
   choices of these numbers, so none can lean on a convention such as Coq's own 1/0 = 0 or ln 0 = 0. *)
Class Junk := {
  junk_div : R -> R;
  junk_log : R -> R;
  junk_power : R -> R -> R;
  junk_factorial : R -> R;
  junk_binomial : R -> R -> R
}.

Definition floor (x : R) : R := IZR (Int_part x).

Definition as_integer (x : R) : option Z := if Req_EM_T (floor x) x then Some (Int_part x) else None.

Definition as_natural (x : R) : option nat :=
  if Rle_dec 0 x then option_map Z.to_nat (as_integer x) else None.

Fixpoint choose (n k : nat) : nat :=
  match n, k with
  | _, O => 1
  | O, S _ => 0
  | S n', S k' => choose n' k' + choose n' k
  end.

Section Partial.
Context {J : Junk}.

Definition div (x y : R) : R := if Req_EM_T y 0 then junk_div x else x / y.

Definition log (x : R) : R := if Rlt_dec 0 x then ln x else junk_log x.

(* 0**0 is 1. A root is a power, so a negative number has none, not even an odd one. *)
Definition power (x y : R) : R :=
  if Rlt_dec 0 x then exp (y * ln x)
  else if Req_EM_T x 0 then
    if Rlt_dec 0 y then 0 else if Req_EM_T y 0 then 1 else junk_power x y
  else match as_integer y with Some n => powerRZ x n | None => junk_power x y end.

Definition factorial (x : R) : R :=
  match as_natural x with Some n => INR (fact n) | None => junk_factorial x end.

Definition binomial (x y : R) : R :=
  match as_natural x, as_natural y with
  | Some n, Some k => INR (choose n k)
  | _, _ => junk_binomial x y
  end.

End Partial.
