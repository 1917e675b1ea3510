(* The rows on powers. A base or an exponent of 0 is always a case of its own. *)

Require Import Stepcheck.Basics.

Theorem power_as_exp : Table.power_as_exp.
Proof. now row. Qed.

Theorem power_of_exp : Table.power_of_exp.
Proof. row. now rewrite ln_exp. Qed.

Theorem power_of_zero : Table.power_of_zero.
Proof. now row. Qed.

Theorem power_of_one : Table.power_of_one.
Proof. row. now rewrite ln_1, Rmult_0_r, exp_0. Qed.

Theorem power_positive : Table.power_positive.
Proof. row. positive. Qed.

Theorem power_nonnegative : Table.power_nonnegative.
Proof. row. positive_or_zero x; [left; positive |]. positive_or_zero p; lra. Qed.

Theorem power_of_power : Table.power_of_power.
Proof.
  row. positive_or_zero x; [rewrite ln_exp; f_equal; ring |].
  positive_or_zero p; [positive_or_zero q; lra |]. now rewrite ln_1, Rmult_0_r, exp_0.
Qed.

Theorem power_of_sum : Table.power_of_sum.
Proof.
  row. positive_or_zero x; [rewrite <- exp_plus; f_equal; ring |].
  positive_or_zero p; positive_or_zero q; lra.
Qed.

Theorem power_of_product : Table.power_of_product.
Proof.
  row. positive_or_zero p; [| lra]. positive_or_zero x; [| lra]. positive_or_zero y; [| lra].
  rewrite ln_mult, <- exp_plus by easy. f_equal. ring.
Qed.

Lemma scaled {J : Junk} x y p : 0 <= x -> 0 < y -> 0 <= p -> power x p = power (x / y) p * power y p.
Proof.
  intros. rewrite <- power_of_product by (try apply quotient_nonnegative; lra). f_equal. field. lra.
Qed.

Theorem power_of_quotient : Table.power_of_quotient.
Proof. red; intros. rewrite (scaled x y) by easy. values. field. nonzero. Qed.

Theorem power_negated : Table.power_negated.
Proof. row. rewrite <- Ropp_mult_distr_l, exp_Ropp. lra. Qed.

Theorem power_increasing : Table.power_increasing.
Proof.
  row. positive_or_zero x; [| positive].
  apply exp_increasing, Rmult_lt_compat_l, ln_increasing; lra.
Qed.

Theorem power_monotone : Table.power_monotone.
Proof.
  row. positive_or_zero p; [| lra]. assert (x < y \/ x = y) as [? | ->] by lra; [| lra].
  left. now apply power_increasing.
Qed.

Theorem power_antitone : Table.power_antitone.
Proof. row. apply exp_le. assert (ln x <= ln y) by now apply ln_le. nra. Qed.

Theorem exponent_monotone : Table.exponent_monotone.
Proof. row. apply exp_le. assert (0 <= ln x) by (rewrite <- ln_1; apply ln_le; lra). nra. Qed.

Theorem exponent_antitone_positive : Table.exponent_antitone_positive.
Proof. row. apply exp_le. assert (ln x <= 0) by (rewrite <- ln_1; now apply ln_le). nra. Qed.

Theorem exponent_antitone : Table.exponent_antitone.
Proof.
  red; intros. assert (0 < x \/ x = 0) as [? | ->] by lra; [now apply exponent_antitone_positive |].
  values. lra.
Qed.

(* x and y as shares of their sum. *)
Lemma shares x y : 0 <= x -> 0 <= y -> 0 < x + y ->
  0 <= x / (x + y) /\ 0 <= y / (x + y) /\ x / (x + y) + y / (x + y) = 1.
Proof. intros. repeat split; try now apply quotient_nonnegative. field. lra. Qed.

Theorem power_subadditive : Table.power_subadditive.
Proof.
  red; intros. assert (0 < x + y \/ x = 0 /\ y = 0) as [S | [-> ->]] by lra; [| rewrite Rplus_0_l; values; lra].
  rewrite (scaled x (x + y)), (scaled y (x + y)) by lra.
  assert (forall t, 0 <= t <= 1 -> t <= power t p) as L
    by (intros; rewrite <- (power_1_r t) at 1; apply exponent_antitone; lra).
  destruct (shares x y) as (? & ? & ?); trivial. assert (0 < power (x + y) p) by now apply power_positive.
  assert (1 <= power (x / (x + y)) p + power (y / (x + y)) p)
    by (pose proof (L (x / (x + y))); pose proof (L (y / (x + y))); lra).
  nra.
Qed.

Theorem power_superadditive : Table.power_superadditive.
Proof.
  red; intros. assert (0 < x + y \/ x = 0 /\ y = 0) as [S | [-> ->]] by lra; [| rewrite Rplus_0_l; values; lra].
  rewrite (scaled x (x + y)), (scaled y (x + y)) by lra.
  assert (forall t, 0 <= t <= 1 -> power t p <= t) as L
    by (intros; rewrite <- (power_1_r t) at 2; apply exponent_antitone; lra).
  destruct (shares x y) as (? & ? & ?); trivial. assert (0 < power (x + y) p) by now apply power_positive.
  assert (power (x / (x + y)) p + power (y / (x + y)) p <= 1)
    by (pose proof (L (x / (x + y))); pose proof (L (y / (x + y))); lra).
  nra.
Qed.

Lemma exp_above_tangent m x : exp m * (1 + (x - m)) <= exp x.
Proof.
  replace x with (m + (x - m)) at 2 by ring. rewrite exp_plus.
  apply Rmult_le_compat_l; [left; positive | apply exp_ineq1_le].
Qed.

Theorem bernoulli_concave : Table.bernoulli_concave.
Proof.
  row. positive_or_zero x; [| positive_or_zero p; lra].
  pose proof (exp_above_tangent (p * ln x) (ln x)) as A. rewrite exp_ln in A by easy.
  pose proof (exp_above_tangent (p * ln x) 0) as B. rewrite exp_0 in B.
  apply (Rmult_le_compat_l p) in A; [| lra]. apply (Rmult_le_compat_l (1 - p)) in B; lra.
Qed.

Theorem bernoulli_convex : Table.bernoulli_convex.
Proof.
  red; intros. assert (p * / p = 1) as E by (field; lra). assert (0 < / p) by (apply Rinv_0_lt_compat; lra).
  assert (power (power x p) (/ p) <= 1 + / p * (power x p - 1)) as B
    by (apply bernoulli_concave; try apply power_nonnegative; nra).
  rewrite power_of_power, E, power_1_r in B by lra.
  apply (Rmult_le_compat_l p) in B; [| lra]. field_simplify in B; lra.
Qed.

(* Both rows compare each point with the tangent at the mean m. *)
Theorem power_convex : Table.power_convex.
Proof.
  red; intros. remember (w * x + (1 - w) * y) as m eqn:M.
  assert (0 < m \/ m = 0) as [P | ->] by nra.
  - assert (forall t, 0 <= t -> (1 + p * (t / m - 1)) * power m p <= power t p) as T.
    { intros. rewrite (scaled t m) by lra. apply Rmult_le_compat_r; [apply power_nonnegative; lra |].
      apply bernoulli_convex; trivial. now apply quotient_nonnegative. }
    apply Rle_trans with (w * ((1 + p * (x / m - 1)) * power m p) + (1 - w) * ((1 + p * (y / m - 1)) * power m p)).
    + right. generalize (power m p). intros. subst m. field. lra.
    + apply Rplus_le_compat; apply Rmult_le_compat_l; auto; lra.
  - values. apply Rplus_le_le_0_compat; apply Rmult_le_pos; try apply power_nonnegative; lra.
Qed.

Theorem power_concave : Table.power_concave.
Proof.
  red; intros. remember (w * x + (1 - w) * y) as m eqn:M.
  assert (0 < m \/ m = 0) as [P | ->] by nra.
  - assert (forall t, 0 <= t -> power t p <= (1 + p * (t / m - 1)) * power m p) as T.
    { intros. rewrite (scaled t m) by lra. apply Rmult_le_compat_r; [apply power_nonnegative; lra |].
      apply bernoulli_concave; try lra. now apply quotient_nonnegative. }
    apply Rle_trans with (w * ((1 + p * (x / m - 1)) * power m p) + (1 - w) * ((1 + p * (y / m - 1)) * power m p)).
    + apply Rplus_le_compat; apply Rmult_le_compat_l; auto; lra.
    + right. generalize (power m p). intros. subst m. field. lra.
  - assert (forall c t, c * t = 0 -> c * power t p = 0) as Z
      by (intros c t [-> | ->]%Rmult_integral; values; ring).
    rewrite (Z w x), (Z (1 - w) y) by nra. values. lra.
Qed.

Theorem power_of_negative : Table.power_of_negative.
Proof. red; intros. rewrite !power_integer, <- powerRZ_mult by lra. f_equal. ring. Qed.

Lemma even_power_of_sign k : powerRZ (-1) (2 * k) = 1.
Proof.
  replace (2 * k)%Z with (k + k)%Z by lia. rewrite powerRZ_add, <- powerRZ_mult by lra.
  replace (-1 * -1) with 1 by ring. apply powerRZ_R1.
Qed.

Theorem sign_alternates : Table.sign_alternates.
Proof.
  row. rewrite power_integer by lra. destruct (Z.Even_or_Odd n) as [[k ->] | [k ->]]; [left | right].
  - rewrite even_power_of_sign, mult_IZR, (floor_unique k); lra.
  - rewrite powerRZ_add, even_power_of_sign, plus_IZR, mult_IZR, (floor_unique k); simpl; lra.
Qed.
