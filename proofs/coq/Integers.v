(* The rows on cases, floors, factorials and binomial coefficients. *)

Require Import Stepcheck.Basics.

Theorem division : Table.division.
Proof. row. now field. Qed.

Theorem abs_cases : Table.abs_cases.
Proof. row. unfold Rabs. destruct Rcase_abs; lra. Qed.

Theorem min_cases : Table.min_cases.
Proof. row. unfold Rmin. destruct Rle_dec; lra. Qed.

Theorem max_cases : Table.max_cases.
Proof. row. unfold Rmax. destruct Rle_dec; lra. Qed.

Theorem floor_bounds : Table.floor_bounds.
Proof. row. apply floor_spec. Qed.

Theorem floor_of_integer : Table.floor_of_integer.
Proof. row. apply floor_IZR. Qed.

Theorem floor_positive : Table.floor_positive.
Proof. row. pose proof (floor_spec x). lra. Qed.

Theorem floor_monotone : Table.floor_monotone.
Proof. row. apply floor_greatest. pose proof (floor_spec x). unfold floor in *. lra. Qed.

Theorem integer_gap : Table.integer_gap.
Proof. row. now apply integers_apart. Qed.

(* Replace an integer that is at least 0 by a natural number of the same name. *)
Ltac to_natural n :=
  let k := fresh in let E := fresh in
  destruct (natural n) as [k E]; [lra |]; rewrite E in *; clear E n; rename k into n;
  rewrite ?factorial_value, ?binomial_value, ?power_natural.

Theorem integer_power : Table.integer_power.
Proof. red; intros. to_natural n. rewrite pow_IZR. apply floor_IZR. Qed.

Theorem natural_power_of_sum : Table.natural_power_of_sum.
Proof. red; intros. to_natural m. to_natural n. rewrite <- plus_INR, power_natural. apply pow_add. Qed.

Theorem natural_power_of_multiple : Table.natural_power_of_multiple.
Proof. red; intros. to_natural m. to_natural n. rewrite <- mult_INR, power_natural, Nat.mul_comm. apply pow_mult. Qed.

Theorem natural_power_of_power : Table.natural_power_of_power.
Proof. red; intros. to_natural m. to_natural n. now rewrite <- !pow_mult, Nat.mul_comm. Qed.

Theorem natural_power_of_product : Table.natural_power_of_product.
Proof. red; intros. to_natural n. apply Rpow_mult_distr. Qed.

Theorem natural_power_of_quotient : Table.natural_power_of_quotient.
Proof.
  red; intros. to_natural n. rewrite !div_value by (try apply pow_nonzero; lra).
  unfold Rdiv. now rewrite Rpow_mult_distr, pow_inv.
Qed.

Theorem integer_factorial : Table.integer_factorial.
Proof. row. to_natural n. apply floor_INR. Qed.

Theorem integer_binomial : Table.integer_binomial.
Proof. row. to_natural n. to_natural k. apply floor_INR. Qed.

Theorem factorial_positive : Table.factorial_positive.
Proof. row. to_natural n. positive. Qed.

Theorem binomial_nonnegative : Table.binomial_nonnegative.
Proof. row. to_natural n. to_natural k. apply pos_INR. Qed.

Theorem factorial_zero : Table.factorial_zero.
Proof. row. apply (factorial_value 0). Qed.

Theorem factorial_step : Table.factorial_step.
Proof. row. to_natural n. now rewrite <- S_INR, factorial_value, fact_simpl, mult_INR. Qed.

Theorem factorial_monotone : Table.factorial_monotone.
Proof. row. to_natural n. to_natural m. now apply le_INR, fact_le, INR_le. Qed.

Lemma choose_0 n : choose n 0 = 1%nat.
Proof. now destruct n. Qed.

Lemma choose_absorbs n : forall k, (S k * choose (S n) (S k) = S n * choose n k)%nat.
Proof.
  induction n; intros k; [destruct k; simpl; lia |].
  change (choose (S (S n)) (S k)) with (choose (S n) k + choose (S n) (S k))%nat.
  pose proof (IHn k). destruct k; [rewrite !choose_0 in *; lia |].
  pose proof (IHn k). assert (choose (S n) (S k) = choose n k + choose n (S k))%nat by reflexivity. nia.
Qed.

Lemma choose_step n k : INR (choose (S n) (S k)) = INR (S n) / INR (S k) * INR (choose n k).
Proof.
  assert (INR (S k) <> 0) by now apply not_0_INR.
  apply Rmult_eq_reg_l with (INR (S k)); [| easy].
  rewrite <- mult_INR, choose_absorbs, mult_INR. now field.
Qed.

Theorem binomial_inside : Table.binomial_inside.
Proof.
  row. to_natural n. to_natural k. assert (k <= n)%nat as L by now apply INR_le.
  rewrite <- minus_INR, factorial_value by easy. values. clear - L. revert n L.
  induction k; intros n L.
  - rewrite choose_0, Nat.sub_0_r. simpl. field. nonzero.
  - destruct n; [lia |]. rewrite choose_step, IHk, Nat.sub_succ, !fact_simpl, !mult_INR by lia.
    field. repeat split; try nonzero. now apply not_0_INR.
Qed.

Theorem binomial_outside : Table.binomial_outside.
Proof.
  row. to_natural n. to_natural k. assert (n < k)%nat as L by now apply INR_lt.
  clear - L. revert k L. induction n; intros [| k] L; try easy.
  rewrite choose_step, IHn by lia. ring.
Qed.

Theorem binomial_upper : Table.binomial_upper.
Proof.
  row. to_natural n. to_natural k. values. clear. revert n. induction k; intros n.
  - rewrite choose_0. simpl. lra.
  - destruct n; [simpl; lra |].
    assert (0 < INR (S k) /\ 0 < INR (S n)) as [] by (split; apply lt_0_INR; lia).
    replace (INR (S n) ^ S k / _) with (INR (S n) / INR (S k) * (INR (S n) ^ k / INR (fact k)))
      by (rewrite fact_simpl, mult_INR, <- tech_pow_Rmult; field; split; nonzero).
    rewrite choose_step. apply Rmult_le_compat_l; [left; positive |].
    apply (Rle_trans _ _ _ (IHk n)), Rmult_le_compat_r; [left; apply Rinv_0_lt_compat; positive |].
    apply pow_incr. rewrite S_INR. pose proof (pos_INR n). lra.
Qed.

Lemma choose_at_least r k : forall n, 1 <= r -> r * INR k <= INR n -> r ^ k <= INR (choose n k).
Proof.
  induction k; intros n R1 L; [rewrite choose_0; simpl; lra |].
  pose proof (pos_INR k). rewrite S_INR in L. destruct n; [simpl in L; nra |].
  rewrite choose_step, <- tech_pow_Rmult, !S_INR in *.
  apply Rmult_le_compat; [lra | apply pow_le; lra | | apply IHk; lra].
  apply Rmult_le_reg_r with (INR k + 1); [lra |]. field_simplify; lra.
Qed.

Theorem binomial_lower : Table.binomial_lower.
Proof.
  red; intros. to_natural n. to_natural k. values.
  assert (INR n / INR k * INR k = INR n) by (field; lra). apply choose_at_least; nra.
Qed.

Theorem binomial_total : Table.binomial_total.
Proof.
  red; intros. to_natural n. to_natural k. clear. revert k. induction n; intros [| k]; simpl; try lra.
  - pose proof (IHn O) as H. rewrite choose_0 in H. simpl in H. lra.
  - rewrite plus_INR. pose proof (IHn k). pose proof (IHn (S k)). lra.
Qed.
