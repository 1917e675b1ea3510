(* The inequalities of Hoelder and Minkowski, proved once for sums and expectations alike. *)

Require Import Stepcheck.Basics Stepcheck.Powers Stepcheck.Ranges.

Lemma le_by_all_larger x a : (forall b, a < b -> x <= b) -> x <= a.
Proof. intros H. apply Rnot_lt_le. intro. specialize (H ((a + x) / 2)). lra. Qed.

Section Powers.
Context {J : Junk}.

Lemma root_of_power x p : 0 <= x -> 0 < p -> power (power x p) (1 / p) = x /\ power (power x (1 / p)) p = x.
Proof.
  intros. assert (0 < 1 / p) by positive. rewrite !power_of_power by lra.
  split; (replace (_ * _) with 1 by (field; lra)); apply power_1_r.
Qed.

Lemma young x y t : 0 <= x -> 0 <= y -> 0 < t < 1 -> power x t * power y (1 - t) <= t * x + (1 - t) * y.
Proof.
  intros. assert (0 < y \/ y = 0) as [? | ->] by lra; [| values; nra].
  rewrite (scaled x y), Rmult_assoc, <- power_of_sum by lra. replace (t + (1 - t)) with 1 by ring.
  replace (t * x + _) with ((1 + t * (x / y - 1)) * y) by (field; lra). rewrite power_1_r.
  apply Rmult_le_compat_r, bernoulli_concave; try apply quotient_nonnegative; lra.
Qed.

End Powers.

Section Functional.
Context {J : Junk} {I : Type} (D : I -> Prop) (L : (I -> R) -> R).
Hypothesis linear : forall a b f g, L (fun i => a * f i + b * g i) = a * L f + b * L g.
Hypothesis monotone : forall f g, (forall i, D i -> f i <= g i) -> L f <= L g.

Lemma below_combination a b f g h : (forall i, D i -> h i <= a * f i + b * g i) -> L h <= a * L f + b * L g.
Proof. intros. rewrite <- linear. now apply monotone. Qed.

Lemma nonnegative f : (forall i, D i -> 0 <= f i) -> 0 <= L f.
Proof.
  intros H. replace 0 with (0 * L f + 0 * L f) by ring. rewrite <- linear. apply monotone. intros i ?%H. lra.
Qed.

Lemma hoelder_above f g h t A B : 0 < t < 1 -> 0 < A -> 0 < B -> L f <= A -> L g <= B ->
  (forall i, D i -> 0 <= f i /\ 0 <= g i /\ h i <= power (f i) t * power (g i) (1 - t)) ->
  L h <= power A t * power B (1 - t).
Proof.
  intros T ? ? ? ? Each. set (C := power A t * power B (1 - t)).
  assert (0 < C) by (apply Rmult_lt_0_compat; now apply power_positive).
  apply Rle_trans with (C * t / A * L f + C * (1 - t) / B * L g).
  - apply below_combination. intros i (? & ? & Bound)%Each. apply (Rle_trans _ _ _ Bound).
    rewrite (scaled (f i) A), (scaled (g i) B) by lra.
    apply Rle_trans with (C * (power (f i / A) t * power (g i / B) (1 - t))); [right; unfold C; ring |].
    apply Rle_trans with (C * (t * (f i / A) + (1 - t) * (g i / B))); [| right; field; lra].
    apply Rmult_le_compat_l, young; try apply quotient_nonnegative; lra.
  - apply Rle_trans with (C * t / A * A + C * (1 - t) / B * B); [| right; field; lra].
    apply Rplus_le_compat; apply Rmult_le_compat_l; trivial; left; positive.
Qed.

(* If one factor's total is 0, a bound on it can be as small as we please. *)
Lemma hoelder_null f g h t : 0 < t < 1 -> L f = 0 ->
  (forall i, D i -> 0 <= f i /\ 0 <= g i /\ h i <= power (f i) t * power (g i) (1 - t)) -> L h <= 0.
Proof.
  intros ? ? Each. apply le_by_all_larger. intros e ?. assert (0 <= L g) by (apply nonnegative, Each).
  set (c := power (L g + 1) (1 - t)). assert (0 < c) by (apply power_positive; lra).
  assert (0 < e / c) by positive. assert (0 < power (e / c) (1 / t)) by now apply power_positive.
  destruct (root_of_power (e / c) t) as [_ Root]; try lra.
  replace e with (power (power (e / c) (1 / t)) t * c) by (rewrite Root; field; lra).
  apply (hoelder_above f g); trivial; lra.
Qed.

Lemma hoelder f g h t : 0 <= t <= 1 ->
  (forall i, D i -> 0 <= f i /\ 0 <= g i /\ h i <= power (f i) t * power (g i) (1 - t)) ->
  L h <= power (L f) t * power (L g) (1 - t).
Proof.
  intros ? Each. assert (t = 0 \/ t = 1 \/ 0 < t < 1) as [-> | [-> | ?]] by lra.
  - rewrite Rminus_0_r, power_0_r, power_1_r, Rmult_1_l. apply monotone. intros i B%Each.
    rewrite Rminus_0_r, power_0_r, power_1_r in B. lra.
  - rewrite Rminus_eq_0, power_0_r, power_1_r, Rmult_1_r. apply monotone. intros i B%Each.
    rewrite Rminus_eq_0, power_0_r, power_1_r in B. lra.
  - assert (0 <= L f /\ 0 <= L g) as [[? | F] [? | G]] by (split; apply nonnegative, Each).
    + apply (hoelder_above f g); trivial; lra.
    + rewrite <- G, power_0_l, Rmult_0_r by lra. apply (hoelder_null g f h (1 - t)); try lra.
      intros i ?%Each. replace (1 - (1 - t)) with t by ring. lra.
    + rewrite <- F, power_0_l, Rmult_0_l by lra. now apply (hoelder_null f g h t).
    + rewrite <- F, power_0_l, Rmult_0_l by lra. now apply (hoelder_null f g h t).
Qed.

Definition moment p f := L (fun i => power (Rabs (f i)) p).

Lemma moment_nonnegative p f : 0 <= p -> 0 <= moment p f.
Proof. intros. apply nonnegative. intros. now apply power_nonnegative; [apply Rabs_pos |]. Qed.

Lemma root_has p f : 1 <= p -> power_has (moment p f) (div 1 p).
Proof. intros. values. apply power_has_nonnegative; [apply moment_nonnegative; lra | left; positive]. Qed.

Lemma minkowski_above f g h p a b : 1 <= p -> 0 < a -> 0 < b -> moment p f <= power a p -> moment p g <= power b p ->
  (forall i, D i -> Rabs (h i) <= Rabs (f i) + Rabs (g i)) -> moment p h <= power (a + b) p.
Proof.
  intros ? ? ? ? ? Each. destruct (shares a b) as (? & ? & ?); try lra. set (w := a / (a + b)) in *.
  assert (0 < power a p /\ 0 < power b p /\ 0 < power (a + b) p) as (? & ? & ?)
    by (repeat split; apply power_positive; lra).
  set (C := power (a + b) p) in *.
  apply Rle_trans with (C * w / power a p * moment p f + C * (1 - w) / power b p * moment p g).
  - apply below_combination. intros i ?%Each.
    pose proof (Rabs_pos (f i)). pose proof (Rabs_pos (g i)). pose proof (Rabs_pos (h i)).
    set (x := Rabs (f i)) in *. set (y := Rabs (g i)) in *.
    apply Rle_trans with (power (x + y) p); [apply power_monotone; lra |].
    rewrite (scaled (x + y) (a + b)), (scaled x a), (scaled y b) by lra. fold C.
    replace ((x + y) / (a + b)) with (w * (x / a) + (1 - w) * (y / b)) by (unfold w; field; lra).
    apply Rle_trans with ((w * power (x / a) p + (1 - w) * power (y / b) p) * C); [| right; field; lra].
    apply Rmult_le_compat_r, power_convex; try (apply quotient_nonnegative; assumption); lra.
  - apply Rle_trans with (C * w / power a p * power a p + C * (1 - w) / power b p * power b p); [| right; field; lra].
    apply Rplus_le_compat; apply Rmult_le_compat_l; trivial; apply quotient_nonnegative; nra.
Qed.

Lemma minkowski f g h p : 1 <= p -> (forall i, D i -> Rabs (h i) <= Rabs (f i) + Rabs (g i)) ->
  power (moment p h) (div 1 p) <= power (moment p f) (div 1 p) + power (moment p g) (div 1 p).
Proof.
  intros ? Each. rewrite div_value by lra. assert (0 < 1 / p) by positive. assert (0 < p) as P by lra.
  assert (forall k, 0 <= moment p k) as M by (intros; apply moment_nonnegative; lra).
  set (root k := power (moment p k) (1 / p)). change (root h <= root f + root g).
  assert (forall k, 0 <= root k) as Root by (intros; apply power_nonnegative; [apply M | lra]).
  assert (forall k c, root k <= c -> moment p k <= power c p) as Raise.
  { intros. rewrite <- (proj2 (root_of_power _ p (M k) P)). apply power_monotone; [apply Root | easy | lra]. }
  apply le_by_all_larger. intros s ?. pose proof (Root f). pose proof (Root g).
  rewrite <- (proj1 (root_of_power s p ltac:(lra) P)). apply power_monotone; [apply M | | lra].
  replace s with ((s + root f - root g) / 2 + (s + root g - root f) / 2) by field.
  apply (minkowski_above f g); try apply Raise; trivial; lra.
Qed.

End Functional.

Theorem hoelder_sum : Table.hoelder_sum.
Proof.
  structured_row; try (apply power_has_nonnegative; [apply Sum_nonnegative; intros; known | lra]).
  apply (hoelder (fun i => m <= i <= n)%Z (fun f => Sum f m n)); auto using Sum_linear, Sum_monotone.
  repeat split; known.
Qed.

Ltac magnitude_has := apply power_has_nonnegative; [apply Rabs_pos | lra].

Theorem minkowski_sum : Table.minkowski_sum.
Proof.
  structured_row; try magnitude_has;
    [ apply (root_has (fun i => m <= i <= n)%Z (fun f => Sum f m n)) ..
    | apply (minkowski (fun i => m <= i <= n)%Z (fun f => Sum f m n)) ];
    auto using Sum_linear, Sum_monotone.
  intros. known.
Qed.

Section Expectations.
Context {E : Expectation}.

Lemma Mean_below f g : (forall o, True -> f o <= g o) -> Mean f <= Mean g.
Proof. auto using Mean_monotone. Qed.

Lemma Mean_equal f g : (forall o, f o = g o) -> Mean f = Mean g.
Proof. intros H. apply Rle_antisym; apply Mean_monotone; intros; rewrite H; lra. Qed.

Lemma Mean_nonnegative f : (forall o, 0 <= f o) -> 0 <= Mean f.
Proof. intros. rewrite <- (Mean_constant 0). now apply Mean_monotone. Qed.

Lemma Mean_Sum f m n : Mean (fun o => Sum (fun i => f i o) m n) = Sum (fun i => Mean (fun o => f i o)) m n.
Proof.
  along m n.
  - rewrite <- (Mean_constant 0) at 1. apply Mean_equal. intros. now apply over_empty.
  - rewrite <- IH, <- (Rmult_1_l (Mean _ + _)), Rmult_plus_distr_l, <- Mean_linear.
    apply Mean_equal. intros. rewrite over_last by lia. ring.
Qed.

End Expectations.

Theorem mean_of_sum : Table.mean_of_sum.
Proof. structured_row. apply Mean_Sum. Qed.

Theorem hoelder_mean : Table.hoelder_mean.
Proof.
  structured_row; try (apply power_has_nonnegative; [apply Mean_nonnegative; intros; known | lra]).
  apply (hoelder _ Mean Mean_linear Mean_below); trivial. repeat split; known.
Qed.

Theorem minkowski_mean : Table.minkowski_mean.
Proof.
  structured_row; try magnitude_has; try now apply (root_has _ Mean Mean_linear Mean_below).
  apply (minkowski _ Mean Mean_linear Mean_below); trivial. intros. known.
Qed.

Theorem minkowski_family : Table.minkowski_family.
Proof.
  structured_row; try magnitude_has; try now apply (root_has _ Mean Mean_linear Mean_below).
  clear H0. along m n.
  - rewrite (Mean_equal _ (fun _ => 0)), Mean_constant; [values; lra |].
    intros. rewrite over_empty, Rabs_R0 by lia. now values.
  - eapply Rle_trans; [| apply Rplus_le_compat_r, IH].
    apply (minkowski _ Mean Mean_linear Mean_below); trivial. intros. rewrite over_last by lia. apply Rabs_triang.
Qed.
