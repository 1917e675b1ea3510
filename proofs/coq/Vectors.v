(* The rows on inner products and norms. *)

Require Import Stepcheck.Basics Stepcheck.Ranges Stepcheck.Means.

Section Space.
Context {S : Space}.

Lemma norm_nonnegative u : 0 <= norm u.
Proof. apply sqrt_pos. Qed.

Lemma norm_squared u : norm u * norm u = inner u u.
Proof. apply sqrt_sqrt, inner_positive. Qed.

Lemma square_of_sum u v : inner (vector_plus u v) (vector_plus u v) = inner u u + 2 * inner u v + inner v v.
Proof. rewrite inner_plus, !(inner_symmetric _ (vector_plus u v)), !inner_plus, (inner_symmetric v u). ring. Qed.

Lemma quadratic u v t : 0 <= t * t * inner u u + 2 * t * inner u v + inner v v.
Proof.
  pose proof (inner_positive (vector_plus (vector_times t u) v)) as H.
  rewrite square_of_sum, !inner_times, (inner_symmetric u (vector_times t u)), inner_times in H. lra.
Qed.

Lemma inner_squared u v : inner u v * inner u v <= inner u u * inner v v.
Proof.
  destruct (inner_positive u) as [P | Z].
  - pose proof (quadratic u v (- inner u v / inner u u)) as Q.
    apply (Rmult_le_compat_l (inner u u)) in Q; [| lra]. field_simplify in Q; lra.
  - destruct (Req_dec (inner u v) 0) as [-> | N]; [rewrite <- Z; lra |].
    pose proof (quadratic u v (- (inner v v + 1) / (2 * inner u v))) as Q. rewrite <- Z in Q.
    replace (_ + inner v v) with (-1) in Q by now field. lra.
Qed.

Lemma inner_bounded u v : - (norm u * norm v) <= inner u v <= norm u * norm v.
Proof.
  pose proof (inner_squared u v) as H. rewrite <- !norm_squared in H.
  pose proof (Rmult_le_pos _ _ (norm_nonnegative u) (norm_nonnegative v)). nra.
Qed.

Lemma norm_triangle u v : norm (vector_plus u v) <= norm u + norm v.
Proof.
  pose proof (square_of_sum u v) as H. rewrite <- !norm_squared in H.
  pose proof (inner_bounded u v). pose proof (norm_nonnegative u). pose proof (norm_nonnegative v). nra.
Qed.

End Space.

Theorem vector_congruence : Table.vector_congruence.
Proof. structured_row; subst; tauto. Qed.

Theorem square : Table.square.
Proof. red; intros. apply inner_positive. Qed.

Theorem cauchy_schwarz : Table.cauchy_schwarz.
Proof. structured_row; [values; pose proof (inner_squared u v); lra | apply Rabs_le, inner_bounded]. Qed.

Theorem triangle : Table.triangle.
Proof. structured_row. apply norm_triangle. Qed.

Theorem inner_of_sum : Table.inner_of_sum.
Proof. structured_row. clear. along m n; [apply inner_origin | now rewrite inner_plus, IH]. Qed.

Theorem norm_of_sum : Table.norm_of_sum.
Proof.
  structured_row. clear. along m n; [unfold norm; rewrite inner_origin, sqrt_0; lra |].
  apply (Rle_trans _ _ _ (norm_triangle _ _)). lra.
Qed.

Theorem inner_of_mean : Table.inner_of_mean.
Proof. structured_row; apply vector_Mean_inner. Qed.

Theorem norm_of_mean : Table.norm_of_mean.
Proof.
  structured_row; set (c := vector_Mean _); pose proof (norm_nonnegative c);
    assert (norm c * norm c = Mean (fun o => inner (U' o) c)) as Square
      by (rewrite norm_squared; apply vector_Mean_inner).
  - assert (0 <= Mean (fun o => norm (U' o))) by (apply Mean_nonnegative; intros; apply norm_nonnegative).
    enough (norm c * norm c <= norm c * Mean (fun o => norm (U' o)) + 0 * Mean (fun _ => 0)) by nra.
    rewrite Square, <- Mean_linear. apply Mean_monotone. intros o. pose proof (inner_bounded (U' o) c). lra.
  - enough (norm c * norm c <= / 2 * Mean (fun o => power (norm (U' o)) 2) + / 2 * Mean (fun _ => norm c * norm c)) as B
      by (rewrite Mean_constant in B; values; lra).
    rewrite Square at 1. rewrite <- Mean_linear. apply Mean_monotone. intros o. values.
    pose proof (inner_bounded (U' o) c). pose proof (pow2_ge_0 (norm (U' o) - norm c)). lra.
Qed.

(* The laws that these rows assume are consistent: a fair coin and the real line obey them. *)

Definition coin : Expectation.
Proof.
  refine {| outcome := bool; Mean f := (f true + f false) / 2 |}; [intros; lra .. |].
  intros f g H. pose proof (H true). pose proof (H false). lra.
Defined.

Definition line : Space.
Proof.
  refine {| vector := R; origin := 0; vector_plus := Rplus; vector_times := Rmult; inner := Rmult |}; intros; nra.
Defined.

Definition coin_on_line : VectorExpectation coin line.
Proof. refine (Build_VectorExpectation coin line (@Mean coin) _). simpl. intros. lra. Defined.
