(* The rows on sums, products and maxima that only rearrange or compare terms. *)

Require Import Stepcheck.Basics.

Theorem congruence : Table.congruence.
Proof. structured_row; subst; tauto. Qed.

Theorem induction : Table.induction.
Proof.
  red; intros J f f_has m n L Base Step. along m n; [lia |].
  destruct (Z.eq_dec m n) as [<- | ?]; [easy |].
  destruct (Step (n - 1)%Z) as [_ [? | Next]]; [lia | | now rewrite Z.sub_add in Next].
  destruct IH; [lia | intros; apply Step; lia | lra].
Qed.

Section Monoid.
Variables (op : R -> R -> R) (e : R).
Hypothesis neutral : forall x, op x e = x /\ op e x = x.
Hypothesis associative : forall x y z, op (op x y) z = op x (op y z).

Lemma over_equal f g m n : (forall i, (m <= i <= n)%Z -> f i = g i) -> over op e f m n = over op e g m n.
Proof. intros H. along m n; [easy |]. rewrite IH, H by (intros; try apply H; lia). easy. Qed.

Lemma over_single f m : over op e f m m = f m.
Proof. rewrite over_last, over_empty by lia. apply neutral. Qed.

Lemma over_split f m k n :
  (m <= k + 1)%Z -> (k <= n)%Z -> over op e f m n = op (over op e f m k) (over op e f (k + 1) n).
Proof.
  intros ? ?. along (k + 1)%Z n.
  - replace n with k by lia. symmetry. apply neutral.
  - now rewrite (over_last _ _ _ m n), IH, associative by lia.
Qed.

Lemma over_shift f m n k : over op e f m n = over op e (fun i => f (i - k)%Z) (m + k) (n + k).
Proof.
  along m n; [now rewrite over_empty by lia |].
  rewrite (over_last _ _ _ _ (n + k)), IH by lia. do 2 f_equal; lia.
Qed.

End Monoid.

Ltac monoid := intros; repeat split; ring.

Theorem count : Table.count.
Proof.
  structured_row. along m n; [replace m with (n + 1)%Z by lia; rewrite plus_IZR; ring |].
  rewrite IH, minus_IZR by lia. ring.
Qed.

Theorem empty : Table.empty.
Proof. structured_row. now apply over_empty. Qed.

Theorem single : Table.single.
Proof. structured_row; subst; [now replace i with n by lia | apply over_single; monoid]. Qed.

Theorem split : Table.split.
Proof. structured_row. apply over_split; trivial; monoid. Qed.

Theorem shift : Table.shift.
Proof. structured_row. apply over_shift. Qed.

Lemma Sum_first f m n : (m <= n)%Z -> Sum f m n = f m + Sum f (m + 1) n.
Proof. intros. unfold Sum. rewrite (over_split _ _) with (k := m), over_single; try lia; trivial; monoid. Qed.

Theorem reverse : Table.reverse.
Proof.
  structured_row. clear. along m n; [now rewrite over_empty by lia |].
  rewrite IH. fold Sum. rewrite (Sum_first _ (k - n)), Rplus_comm by lia. f_equal; f_equal; lia.
Qed.

Theorem telescope : Table.telescope.
Proof.
  structured_row. clear H0. along m n; [replace m with (n + 1)%Z by lia; ring |].
  rewrite IH, Z.sub_add by lia. ring.
Qed.

Lemma Sum_monotone f g m n : (forall i, (m <= i <= n)%Z -> f i <= g i) -> Sum f m n <= Sum g m n.
Proof. intros H. along m n; [lra |]. apply Rplus_le_compat; [apply IH; intros |]; known. Qed.

Lemma Sum_linear a b f g m n : Sum (fun i => a * f i + b * g i) m n = a * Sum f m n + b * Sum g m n.
Proof. along m n; lra. Qed.

Lemma Sum_nonnegative f m n : (forall i, (m <= i <= n)%Z -> 0 <= f i) -> 0 <= Sum f m n.
Proof. intros H. along m n; [lra |]. apply Rplus_le_le_0_compat; [apply IH; intros |]; known. Qed.

Lemma Sum_plus f g m n : Sum (fun i => f i + g i) m n = Sum f m n + Sum g m n.
Proof. along m n; lra. Qed.

Lemma Sum_zero f m n : (forall i, f i = 0) -> Sum f m n = 0.
Proof. intros H. along m n; [easy | rewrite IH, H; ring]. Qed.

Theorem one_term : Table.one_term.
Proof.
  structured_row. unfold Sum. rewrite (over_split _ _) with (k := k), over_last; try lia; try monoid. fold Sum.
  assert (0 <= Sum (fun i => f i) m (k - 1)) by (apply Sum_nonnegative; intros; known).
  assert (0 <= Sum (fun i => f i) (k + 1) n) by (apply Sum_nonnegative; intros; known). lra.
Qed.

Theorem exchange : Table.exchange.
Proof.
  structured_row. clear. along m n.
  - symmetry. apply Sum_zero. intros. now apply over_empty.
  - rewrite IH. fold Sum. rewrite <- Sum_plus. apply over_equal. intros. now rewrite (over_last _ _ _ m n).
Qed.

Theorem exchange_triangle : Table.exchange_triangle.
Proof.
  structured_row. clear. along m n; [easy |].
  rewrite IH, (over_last _ _ _ n n), (over_empty _ _ _ n (n - 1)), Rplus_0_l, <- Rplus_assoc by lia.
  fold Sum. rewrite <- Sum_plus. f_equal. apply over_equal. intros. now rewrite (over_last _ _ _ i n) by lia.
Qed.

Theorem product_empty : Table.product_empty.
Proof. structured_row. now apply over_empty. Qed.

Theorem product_single : Table.product_single.
Proof. structured_row; subst; [now replace i with n by lia | apply over_single; monoid]. Qed.

Theorem product_split : Table.product_split.
Proof. structured_row. apply over_split; trivial; monoid. Qed.

Theorem product_shift : Table.product_shift.
Proof. structured_row. apply over_shift. Qed.

Theorem product_equal : Table.product_equal.
Proof. structured_row. apply over_equal. intros. known. Qed.

Lemma Product_monotone f g m n :
  (forall i, (m <= i <= n)%Z -> 0 <= f i <= g i) -> 0 <= Product f m n <= Product g m n.
Proof. intros H. along m n; [lra |]. destruct IH; [intros; known |]. destruct (H n); [lia | nra]. Qed.

Theorem product_monotone : Table.product_monotone.
Proof. structured_row; apply (Product_monotone f g); split; known. Qed.

Theorem product_constant : Table.product_constant.
Proof.
  structured_row; rewrite <- minus_IZR, <- plus_IZR; [apply power_has_natural; lia |].
  rewrite <- (Z2Nat.id (n - m + 1)), <- INR_IZR_INZ, power_natural by lia.
  unfold Product, over. generalize (Z.to_nat (n - m + 1)). intros k. induction k; simpl; [easy |].
  rewrite IHk. ring.
Qed.

Theorem product_times : Table.product_times.
Proof.
  structured_row. unfold Product at 3. rewrite <- over_equal with (f := fun i => f i * g i) by (intros; known).
  clear. along m n; [| rewrite <- IH]; ring.
Qed.

Theorem product_telescope : Table.product_telescope.
Proof.
  red; intros J f f_has m n L Each. repeat split; try known. along m n.
  - replace (n + 1)%Z with m by lia. rewrite div_value by known. field. known.
  - rewrite IH, Z.sub_add by (intros; try apply Each; lia). rewrite !div_value by known. field. split; known.
Qed.

Theorem product_exp : Table.product_exp.
Proof.
  structured_row. unfold Product. rewrite over_equal with (g := fun i => exp (g i)) by (intros; known).
  clear. along m n; [now rewrite exp_0 | now rewrite IH, exp_plus].
Qed.

Theorem maximum_above : Table.maximum_above.
Proof.
  structured_row. clear H0. along m n; [lia |]. destruct (Z.eq_dec k n) as [-> | ?]; [apply Rmax_r |].
  apply Rmax_Rle. left. apply IH. lia.
Qed.

Lemma Maximum_is_a_term (P : R -> Prop) f m n : P (f m) -> (forall i, (m <= i <= n)%Z -> P (f i)) -> P (Maximum f m n).
Proof. intros ? H0. along m n; [easy |]. apply Rmax_case; [apply IH; intros |]; known. Qed.

Theorem maximum_attained : Table.maximum_attained.
Proof.
  structured_row; [apply Maximum_is_a_term | apply (Maximum_is_a_term (fun y => g y <= x))]; intros; known.
Qed.
