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

(* Identically distributed: each function has the same mean at both. *)
Definition same_law {E : Expectation} {A} (X Y : outcome -> A) : Prop :=
  forall g, Mean (fun o => g (X o)) = Mean (fun o => g (Y o)).

(* `given X Z z` is E[X | Z = z], by its defining property. No outcome is null, so it is determined at each. *)
Class Conditioning (E : Expectation) := {
  given : (outcome -> R) -> (outcome -> R) -> R -> R;
  given_averages : forall X Z h, Mean (fun o => h (Z o) * given X Z (Z o)) = Mean (fun o => h (Z o) * X o);
  no_null_outcome : forall f, (forall o, 0 <= f o) -> Mean f <= 0 -> forall o, f o = 0
}.

(* Sets, as predicates on numbers, integers or vectors. *)

Definition If (condition : Prop) (x y : R) : R := if ClassicalDedekindReals.sig_not_dec condition then x else y.

Section Sets.
Context {A : Type}.
Implicit Types (f : A -> R) (P : A -> Prop).

Definition bounds f P b : Prop := forall z, P z -> f z <= b.
Definition has_Sup f P : Prop := (exists z, P z) /\ exists b, bounds f P b.
Definition has_Max f P : Prop := exists z, P z /\ bounds f P (f z).
Definition lists (l : list A) P : Prop := List.NoDup l /\ forall z, List.In z l <-> P z.
Definition is_finite P : Prop := exists l, lists l P.
End Sets.

(* Any choice of a supremum, a maximiser, an enumeration and an element, wherever there is one. *)
Class Elements (A : Type) := {
  Sup : (A -> R) -> (A -> Prop) -> R;
  ArgMax : (A -> R) -> (A -> Prop) -> A;
  listing : (A -> Prop) -> list A;
  Nth : R -> (A -> Prop) -> A;
  Sup_is_least : forall f P, has_Sup f P -> bounds f P (Sup f P) /\ forall b, bounds f P b -> Sup f P <= b;
  ArgMax_is_best : forall f P, has_Max f P -> P (ArgMax f P) /\ bounds f P (f (ArgMax f P));
  listing_lists : forall P, is_finite P -> lists (listing P) P;
  Nth_is_in : forall k P, (exists z, P z) -> P (Nth k P)
}.

Definition MaxOver {A} {L : Elements A} f P : R := f (ArgMax f P).
Definition Count {A} {L : Elements A} P : R := INR (length (listing P)).
Definition SumOver {A} {L : Elements A} f P : R := List.fold_right Rplus 0 (List.map f (listing P)).
Definition ProductOver {A} {L : Elements A} f P : R := List.fold_right Rmult 1 (List.map f (listing P)).
