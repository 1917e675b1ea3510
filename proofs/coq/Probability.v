(* The rows on independence and on events of probability 0. *)

Require Import Stepcheck.Basics Stepcheck.Ranges Stepcheck.Means Stepcheck.Vectors.

(* Limits *)

Lemma converges_eventually u x N : (forall k, (N <= k)%nat -> u k = x) -> Un_cv u x.
Proof. intros H e ?. exists N. intros. now rewrite H, R_dist_eq. Qed.

Lemma converges_equal u v x : (forall k, u k = v k) -> Un_cv v x -> Un_cv u x.
Proof. intros H V e [N ?]%V. exists N. intros. rewrite H. auto. Qed.

Lemma eventually_above x : exists N, forall k, (N <= k)%nat -> x <= INR k.
Proof.
  exists (Z.to_nat (up x)). intros k ?. destruct (archimed x). rewrite INR_IZR_INZ.
  apply Rle_trans with (IZR (up x)); [lra | apply IZR_le; lia].
Qed.

Ltac piecewise := unfold Rmax, Rmin, Rabs in *; repeat destruct Rle_dec; repeat destruct Rcase_abs; lra.

Definition clip k x := Rmax (- INR k) (Rmin (INR k) x).

Lemma clip_converges x : Un_cv (fun k => clip k x) x.
Proof.
  destruct (eventually_above (Rabs x)) as [N H]. apply (converges_eventually _ _ N). intros k ?%H.
  unfold clip. piecewise.
Qed.

Lemma clip_below k x : Rabs (clip k x) <= Rabs x.
Proof. pose proof (pos_INR k). unfold clip. piecewise. Qed.

Lemma clip_bounded {A} k (f : A -> R) : is_bounded (fun x => clip k (f x)).
Proof. exists (INR k). intros. pose proof (pos_INR k). unfold clip. piecewise. Qed.

(* Products *)

Lemma Product_converges f g m n :
  (forall i, Un_cv (fun k => f k i) (g i)) -> Un_cv (fun k => Product (f k) m n) (Product g m n).
Proof.
  intros H. along m n.
  - apply (converges_eventually _ _ O). intros. now apply over_empty.
  - apply (converges_equal _ _ _ (fun k => over_last Rmult 1 (f k) m n Last)). now apply CV_mult.
Qed.

Lemma times_below a b x y : Rabs a <= Rabs x -> Rabs b <= Rabs y -> Rabs (a * b) <= Rabs (x * y).
Proof. intros. rewrite !Rabs_mult. apply Rmult_le_compat; trivial; apply Rabs_pos. Qed.

Lemma Product_below f g m n : (forall i, Rabs (f i) <= Rabs (g i)) -> Rabs (Product f m n) <= Rabs (Product g m n).
Proof. intros. along m n; [lra | now apply times_below]. Qed.

Lemma Product_of_ones f m n : (forall i, (m <= i <= n)%Z -> f i = 1) -> Product f m n = 1.
Proof. intros H. along m n; [easy |]. rewrite IH, H by (intros; try apply H; lia). ring. Qed.

Lemma Product_of_one f j m n :
  (m <= j <= n)%Z -> (forall i, (i <= n)%Z -> i <> j -> f i = 1) -> Product f m n = f j.
Proof.
  intros ? One. along m n; [lia |]. destruct (Z.eq_dec n j) as [-> | ?].
  - fold Product. rewrite Product_of_ones by (intros; apply One; lia). ring.
  - rewrite IH, (One n) by (intros; try apply One; lia). ring.
Qed.

Lemma Product_of_two f j k m n : (m <= j <= n)%Z -> (m <= k <= n)%Z -> j <> k ->
  (forall i, i <> j -> i <> k -> f i = 1) -> Product f m n = f j * f k.
Proof.
  intros ? ? ? One. along m n; [lia |]. fold Product in *.
  destruct (Z.eq_dec n j) as [-> | ?]; [| destruct (Z.eq_dec n k) as [-> | ?]].
  - rewrite (Product_of_one f k) by (intros; try apply One; lia). ring.
  - rewrite (Product_of_one f j) by (intros; try apply One; lia). ring.
  - rewrite IH, (One n) by lia. ring.
Qed.

Section Expectations.
Context {E : Expectation}.

Lemma Mean_plus f g : Mean (fun o => f o + g o) = Mean f + Mean g.
Proof. rewrite (Mean_equal _ (fun o => 1 * f o + 1 * g o)), Mean_linear; intros; ring. Qed.

Lemma Mean_times c f : Mean (fun o => c * f o) = c * Mean f.
Proof. rewrite (Mean_equal _ (fun o => c * f o + 0 * f o)), Mean_linear; intros; ring. Qed.

Lemma Mean_centred f : Mean (fun o => f o - Mean f) = 0.
Proof. unfold Rminus. rewrite Mean_plus, Mean_constant. ring. Qed.

Lemma pythagoras D m n :
  (forall j k, (m <= j < k)%Z -> (k <= n)%Z -> Mean (fun o => D k o * D j o) = 0) ->
  Mean (fun o => Sum (fun i => D i o) m n ^ 2) = Sum (fun i => Mean (fun o => D i o ^ 2)) m n.
Proof.
  intros Orthogonal. along m n.
  - rewrite <- (Mean_constant 0) at 1. apply Mean_equal. intros. rewrite over_empty by lia. ring.
  - rewrite <- IH by (intros; apply Orthogonal; lia). fold Sum.
    rewrite (Mean_equal _ (fun o =>
      Sum (fun i => D i o) m (n - 1) ^ 2 + D n o ^ 2 + 2 * Sum (fun i => D n o * D i o) m (n - 1))).
    + rewrite !Mean_plus, Mean_times, Mean_Sum. unfold Sum at 2.
      rewrite over_equal with (g := fun _ => 0) by (intros; apply Orthogonal; lia).
      fold Sum. rewrite (Sum_zero (fun _ => 0)) by easy. ring.
    + intros. replace (Sum (fun i => D n o * D i o) m (n - 1)) with (D n o * Sum (fun i => D i o) m (n - 1)).
      * unfold Sum. rewrite (over_last _ _ _ m n) by lia. ring.
      * generalize (D n o) (n - 1)%Z. intros c l. clear. along m l; lra.
Qed.

Lemma two_of_family {A} (X : Z -> outcome -> A) j k m n :
  independent_family X m n -> (m <= j <= n)%Z -> (m <= k <= n)%Z -> j <> k -> independent (X j) (X k).
Proof.
  intros Family ? ? ? f g ? ?.
  set (h i := if Z.eq_dec i j then f else if Z.eq_dec i k then g else fun _ => 1).
  assert (h j = f /\ h k = g) as [F G] by (unfold h; split; repeat destruct Z.eq_dec; congruence).
  assert (forall i, i <> j -> i <> k -> h i = fun _ => 1) as One by (intros; unfold h; now repeat destruct Z.eq_dec).
  assert (forall i, is_bounded (h i)) as Equal%Family.
  { intros. unfold h. repeat destruct Z.eq_dec; trivial. exists (Rabs 1). intros. lra. }
  rewrite (Product_of_two _ j k), F, G in Equal; trivial; [| intros; now rewrite One, Mean_constant].
  rewrite <- Equal. apply Mean_equal. intros. rewrite (Product_of_two _ j k), F, G; trivial. intros. now rewrite One.
Qed.

(* From bounded functions to all: clip them, and pass to the limit. *)

Context {C : DominatedConvergence E}.

Lemma Mean_clip f : Un_cv (fun k => Mean (fun o => clip k (f o))) (Mean f).
Proof. apply Mean_converges with (bound := fun o => Rabs (f o)); auto using clip_converges, clip_below. Qed.

Lemma pair_factorises {A B} (X : outcome -> A) (Y : outcome -> B) f g : independent X Y ->
  Mean (fun o => f (X o) * g (Y o)) = Mean (fun o => f (X o)) * Mean (fun o => g (Y o)).
Proof.
  intros Pair. apply (UL_sequence (fun k => Mean (fun o => clip k (f (X o)) * clip k (g (Y o))))).
  - apply Mean_converges with (bound := fun o => Rabs (f (X o) * g (Y o))); intros.
    + apply CV_mult; apply clip_converges.
    + apply times_below; apply clip_below.
  - eapply converges_equal; [intros k; apply (Pair _ _ (clip_bounded k f) (clip_bounded k g)) |].
    apply CV_mult; apply Mean_clip.
Qed.

Lemma family_factorises {A} (X : Z -> outcome -> A) g m n : independent_family X m n ->
  Mean (fun o => Product (fun i => g i (X i o)) m n) = Product (fun i => Mean (fun o => g i (X i o))) m n.
Proof.
  intros Family. apply (UL_sequence (fun k => Mean (fun o => Product (fun i => clip k (g i (X i o))) m n))).
  - apply Mean_converges with (bound := fun o => Rabs (Product (fun i => g i (X i o)) m n)); intros.
    + apply Product_converges. intros. apply clip_converges.
    + apply Product_below. intros. apply clip_below.
  - eapply converges_equal; [intros k; apply (Family _ (fun i => clip_bounded k (g i))) |].
    apply Product_converges. intros. apply Mean_clip.
Qed.

End Expectations.

(* Min(1, k*X) has mean 0, and tends to the event's indicator. *)
Theorem null_event : Table.null_event.
Proof.
  structured_row. assert (forall o, 0 <= X' o) as Sign by (intros; known).
  assert (forall k o, 0 <= Rmin 1 (INR k * X' o)) as Low.
  { intros. apply Rmin_glb; [lra | apply Rmult_le_pos; auto using pos_INR]. }
  apply (UL_sequence (fun k => Mean (fun o => Rmin 1 (INR k * X' o)))).
  - apply Mean_converges with (bound := fun _ => 1); [| intros; rewrite Rabs_pos_eq; auto using Rmin_l].
    intros o. unfold Ind. destruct ClassicalDedekindReals.sig_not_dec, (Sign o) as [? | Zero]; try lra.
    + destruct (eventually_above (/ X' o)) as [N Large]. apply (converges_eventually _ _ N). intros k ?%Large.
      apply Rmin_left. rewrite <- (Rinv_l (X' o)) by lra. nra.
    + apply (converges_eventually _ _ O). intros. rewrite <- Zero, Rmult_0_r. apply Rmin_right. lra.
  - apply (converges_eventually _ _ O). intros k _. apply Rle_antisym; [| now apply Mean_nonnegative].
    apply Rle_trans with (Mean (fun o => INR k * X' o)); [apply Mean_monotone; intros; apply Rmin_r |].
    rewrite Mean_times. pose proof (pos_INR k). assert (Mean X' <= 0) by known. nra.
Qed.

Theorem independent_product : Table.independent_product.
Proof. structured_row. apply (family_factorises X' g). known. Qed.

Theorem independent_variance : Table.independent_variance.
Proof.
  structured_row; try now apply (power_has_natural _ 2).
  set (centred i x := g i x - Mean (fun o => g i (X' i o))).
  transitivity (Mean (fun o => Sum (fun i => centred i (X' i o)) m n ^ 2)); [| rewrite pythagoras].
  - apply Mean_equal. intros. values. f_equal. rewrite Mean_Sum. unfold centred. clear. along m n; lra.
  - apply over_equal. intros. apply Mean_equal. intros. now values.
  - intros j k ? ?. rewrite (pair_factorises (X' k) (X' j)) by (apply (two_of_family X' k j m n); try lia; known).
    unfold centred. rewrite Mean_centred. ring.
Qed.

Theorem independent_pair : Table.independent_pair.
Proof. structured_row. apply (two_of_family X' j k m n); trivial; known. Qed.

Theorem independent_vector_pair : Table.independent_vector_pair.
Proof. structured_row. apply (two_of_family U' j k m n); trivial; known. Qed.

Theorem independent_vectors : Table.independent_vectors.
Proof.
  structured_row. rewrite (Mean_equal _ _ (fun o => parseval (U' o) (V' o))), Mean_Sum, parseval.
  apply over_equal. intros. rewrite !vector_Mean_inner.
  apply (pair_factorises U' V' (fun u => inner u (axis i)) (fun v => inner v (axis i))). known.
Qed.

(* What these rows assume is consistent, and independence is neither empty nor automatic: two fair coins
   obey dominated convergence, and the first is independent of the second but not of itself. *)

Definition coins : Expectation.
Proof.
  refine {| outcome := bool * bool; Mean f := @Mean coin (fun a => @Mean coin (fun b => f (a, b))) |};
    [simpl; intros; lra .. |].
  intros. do 2 (apply (@Mean_monotone coin); intro). auto.
Defined.

Lemma coins_converge : DominatedConvergence coins.
Proof.
  intros f limit _ H _. simpl. unfold Rdiv.
  repeat (apply H || apply CV_plus || (apply CV_mult; [| now apply (converges_eventually _ _ O)])).
Qed.

Lemma coins_independent : @independent coins _ _ fst snd.
Proof. intros f g _ _. simpl. field. Qed.

Lemma coins_family : @independent_family coins _ (fun i => if Z.eqb i 1 then fst else snd) 1 2.
Proof. intros g _. unfold Product, over. simpl. change (Pos.to_nat 2) with 2%nat. simpl. field. Qed.

Lemma coins_dependent : ~ @independent coins _ _ fst fst.
Proof.
  assert (is_bounded (fun heads : bool => if heads then 1 else 0)) as B by (exists 1; intros []; piecewise).
  intros H. specialize (H _ _ B B). simpl in H. lra.
Qed.

Definition coins_on_line : VectorExpectation coins line.
Proof. refine (Build_VectorExpectation coins line (@Mean coins) _). simpl. intros. lra. Defined.

Definition line_basis : Basis line.
Proof.
  refine (Build_Basis line 1 (fun _ => 1) _). intros. unfold Sum. rewrite over_single by monoid. simpl. ring.
Defined.
