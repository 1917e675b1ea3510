(* What the operators of the kernel's core language mean. This is the only Coq file that a reader must
   agree with: Table.v is generated from the kernel's tables, and the rest are proofs.

   + - * exp sin cos atan pi Abs Min Max are the standard library's. *)

Require Import Reals.
Open Scope R_scope.

(* Where a real function has no value, a core term is some fixed number. Every row is stated for all
   choices of these numbers, so none can lean on a convention such as Coq's own 1/0 = 0 or ln 0 = 0. *)
Class Junk := {
  junk_div : R -> R;
  junk_log : R -> R;
  junk_asin : R -> R;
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

Definition asin (x : R) : R := if Rle_dec (Rabs x) 1 then Ratan.asin x else junk_asin x.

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

(* The rest is for the table of checker/kernel/theories/table.py. Its rows say where terms have values,
   so each function f comes with a set f_has, and the conclusion must have a value under the premises. *)

Definition power_has (x y : R) : Prop := 0 < x \/ (x = 0 /\ 0 <= y) \/ (x < 0 /\ floor y = y).

(* start op f(m) op ... op f(n); just start if n < m. *)
Definition over {A} (op : A -> A -> A) (start : A) (f : Z -> A) (m n : Z) : A :=
  nat_rect _ start (fun k so_far => op so_far (f (m + Z.of_nat k)%Z)) (Z.to_nat (n - m + 1)).

Definition Sum := over Rplus 0.
Definition Product := over Rmult 1.
Definition Maximum f m n := over Rmax (f m) f m n.

(* Any linear, monotone average. It is defined on all functions: stepcheck takes expectations to exist. *)
Class Expectation := {
  outcome : Type;
  Mean : (outcome -> R) -> R;
  Mean_constant : forall c, Mean (fun _ => c) = c;
  Mean_linear : forall a b f g, Mean (fun o => a * f o + b * g o) = a * Mean f + b * Mean g;
  Mean_monotone : forall f g, (forall o, f o <= g o) -> Mean f <= Mean g
}.

(* Any real inner product space. The rows need only these of its laws. *)
Class Space := {
  vector : Type;
  origin : vector;
  vector_plus : vector -> vector -> vector;
  vector_times : R -> vector -> vector;
  inner : vector -> vector -> R;
  inner_origin : forall v, inner origin v = 0;
  inner_plus : forall u v w, inner (vector_plus u v) w = inner u w + inner v w;
  inner_times : forall c u v, inner (vector_times c u) v = c * inner u v;
  inner_symmetric : forall u v, inner u v = inner v u;
  inner_positive : forall u, 0 <= inner u u
}.

Definition norm {S : Space} u := sqrt (inner u u).
Definition vector_Sum {S : Space} := over vector_plus origin.

(* The mean of a random vector, by its defining property. *)
Class VectorExpectation (E : Expectation) (S : Space) := {
  vector_Mean : (outcome -> vector) -> vector;
  vector_Mean_inner : forall f v, inner (vector_Mean f) v = Mean (fun o => inner (f o) v)
}.

(* Events and independence. A row is given the two classes below only if it speaks of these. *)

(* 1 if the event holds, and 0 if not. *)
Definition Ind (event : Prop) : R := if ClassicalDedekindReals.sig_not_dec event then 1 else 0.

(* Lebesgue's theorem of dominated convergence, which is where countable additivity comes in. *)
Class DominatedConvergence (E : Expectation) : Prop :=
  Mean_converges : forall (f : nat -> outcome -> R) (limit bound : outcome -> R),
    (forall o, Un_cv (fun k => f k o) (limit o)) -> (forall k o, Rabs (f k o) <= bound o) ->
    Un_cv (fun k => Mean (f k)) (Mean limit).

(* A finite orthonormal basis, of which only Parseval's identity is needed. *)
Class Basis (S : Space) := {
  dimension : Z;
  axis : Z -> vector;
  parseval : forall u v, inner u v = Sum (fun i => inner u (axis i) * inner v (axis i)) 1 dimension
}.

Definition is_bounded {A} (f : A -> R) : Prop := exists c, forall x, Rabs (f x) <= c.

(* Random numbers or vectors are independent if the means of bounded, non-random functions of them multiply. *)
Definition independent {E : Expectation} {A B} (X : outcome -> A) (Y : outcome -> B) : Prop :=
  forall f g, is_bounded f -> is_bounded g ->
    Mean (fun o => f (X o) * g (Y o)) = Mean (fun o => f (X o)) * Mean (fun o => g (Y o)).

Definition independent_family {E : Expectation} {A} (X : Z -> outcome -> A) (m n : Z) : Prop :=
  forall g, (forall i, is_bounded (g i)) ->
    Mean (fun o => Product (fun i => g i (X i o)) m n) = Product (fun i => Mean (fun o => g i (X i o))) m n.
