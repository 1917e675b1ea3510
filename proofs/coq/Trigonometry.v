(* The rows on sine, cosine, arcsine and arctangent. *)

Require Import Stepcheck.Basics.

Theorem sin_zero : Table.sin_zero.
Proof. row. apply sin_0. Qed.

Theorem cos_zero : Table.cos_zero.
Proof. row. apply cos_0. Qed.

Theorem sin_half_pi : Table.sin_half_pi.
Proof. row. apply sin_PI2. Qed.

Theorem cos_half_pi : Table.cos_half_pi.
Proof. row. apply cos_PI2. Qed.

Lemma square_root {J : Junk} x : 0 < x -> power x (1 / 2) = sqrt x.
Proof. intros. rewrite power_value, <- Rpower_sqrt by easy. unfold Rpower. f_equal. lra. Qed.

Lemma half_root_two : 1 / sqrt 2 = sqrt 2 / 2.
Proof. rewrite <- (sqrt_sqrt 2) at 3 by lra. field. apply sqrt2_neq_0. Qed.

Theorem sin_quarter_pi : Table.sin_quarter_pi.
Proof. red; intros. rewrite square_root by lra. values. rewrite sin_PI4. apply half_root_two. Qed.

Theorem cos_quarter_pi : Table.cos_quarter_pi.
Proof. red; intros. rewrite square_root by lra. values. rewrite cos_PI4. apply half_root_two. Qed.

Theorem sin_sixth_pi : Table.sin_sixth_pi.
Proof. row. apply sin_PI6. Qed.

Theorem cos_sixth_pi : Table.cos_sixth_pi.
Proof. red; intros. rewrite square_root by lra. values. apply cos_PI6. Qed.

Theorem sin_odd : Table.sin_odd.
Proof. row. apply sin_neg. Qed.

Theorem cos_even : Table.cos_even.
Proof. row. apply cos_neg. Qed.

Theorem sin_of_sum : Table.sin_of_sum.
Proof. row. apply sin_plus. Qed.

Theorem cos_of_sum : Table.cos_of_sum.
Proof. row. apply cos_plus. Qed.

Theorem sin_period : Table.sin_period.
Proof. row. apply sin_eq_0_1. now exists n. Qed.

Theorem cos_period : Table.cos_period.
Proof.
  row. rewrite power_integer by lra.
  assert (forall k, cos (IZR (k + 1) * PI) = - cos (IZR k * PI) /\ powerRZ (-1) (k + 1) = - powerRZ (-1) k) as S.
  { intros. rewrite <- neg_cos, plus_IZR, powerRZ_add by lra. split; [f_equal | simpl]; ring. }
  induction n using Z.peano_ind.
  - now rewrite Rmult_0_l, cos_0.
  - destruct (S n). unfold Z.succ. lra.
  - destruct (S (Z.pred n)). replace (Z.pred n + 1)%Z with n in * by lia. lra.
Qed.

Theorem pythagoras : Table.pythagoras.
Proof. row. rewrite <- (sin2_cos2 x). unfold Rsqr. ring. Qed.

Theorem sin_positive : Table.sin_positive.
Proof. row. now apply sin_gt_0. Qed.

Theorem sin_nonnegative : Table.sin_nonnegative.
Proof. row. now apply sin_ge_0. Qed.

Theorem cos_positive : Table.cos_positive.
Proof. row. apply cos_gt_0; lra. Qed.

Theorem cos_nonnegative : Table.cos_nonnegative.
Proof. row. apply cos_ge_0; lra. Qed.

Theorem atan_zero : Table.atan_zero.
Proof. row. apply atan_0. Qed.

Theorem atan_one : Table.atan_one.
Proof. row. apply atan_1. Qed.

Theorem atan_odd : Table.atan_odd.
Proof. row. apply atan_opp. Qed.

Theorem atan_range : Table.atan_range.
Proof. row. apply atan_bound. Qed.

Lemma over_hypotenuse {J : Junk} x y : div y (power (1 + power x 2) (1 / 2)) = y / sqrt (1 + Rsqr x).
Proof.
  replace (power x 2) with (Rsqr x) by (values; apply Rsqr_pow2). pose proof (Rle_0_sqr x).
  rewrite square_root by lra. apply div_value, Rgt_not_eq, sqrt_lt_R0. lra.
Qed.

Theorem sin_of_atan : Table.sin_of_atan.
Proof. red; intros. rewrite over_hypotenuse. apply sin_atan. Qed.

Theorem cos_of_atan : Table.cos_of_atan.
Proof. red; intros. rewrite over_hypotenuse. apply cos_atan. Qed.

Theorem atan_monotone : Table.atan_monotone.
Proof. row. assert (x < y \/ x = y) as [? | ->] by lra; [left; now apply atan_increasing | lra]. Qed.

Lemma asin_value {J : Junk} x : -1 <= x <= 1 -> asin x = Ratan.asin x.
Proof. intros H%(Rabs_le x 1). unfold asin. now destruct Rle_dec. Qed.

Theorem asin_odd : Table.asin_odd.
Proof. row. rewrite !asin_value by lra. apply asin_opp. Qed.

Theorem asin_range : Table.asin_range.
Proof. row. rewrite asin_value by lra. pose proof (asin_bound x). lra. Qed.

Theorem asin_increasing : Table.asin_increasing.
Proof.
  row. rewrite !asin_value by lra. pose proof (asin_bound x). pose proof (asin_bound y).
  apply sin_increasing_0; rewrite ?sin_asin; lra.
Qed.

Theorem asin_monotone : Table.asin_monotone.
Proof. row. assert (x < y \/ x = y) as [? | ->] by lra; [left; now apply asin_increasing | lra]. Qed.

Theorem asin_of_sin : Table.asin_of_sin.
Proof. row. rewrite asin_value by apply SIN_bound. apply asin_sin. lra. Qed.

Theorem asin_of_cos : Table.asin_of_cos.
Proof. row. rewrite <- sin_shift, asin_value by apply SIN_bound. apply asin_sin. lra. Qed.

Theorem sin_of_asin : Table.sin_of_asin.
Proof. row. rewrite asin_value by lra. apply sin_asin. lra. Qed.

Theorem cos_of_asin : Table.cos_of_asin.
Proof.
  red; intros. replace (power x 2) with (Rsqr x) by (values; apply Rsqr_pow2).
  rewrite asin_value, cos_asin by lra. assert (0 < 1 - Rsqr x \/ 1 - Rsqr x = 0) as [? | ->] by (unfold Rsqr; nra).
  - now rewrite square_root.
  - rewrite power_0_l by lra. apply sqrt_0.
Qed.
