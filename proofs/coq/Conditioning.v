(* The rows of checker/kernel/theories/conditioning.py that Meaning.v can state. *)

Require Import Stepcheck.Basics Stepcheck.Powers Stepcheck.Ranges Stepcheck.Means Stepcheck.Probability Stepcheck.Sets.

Section Given.
Context {E : Expectation} {G : Conditioning E}.
Implicit Types X Y Z : outcome -> R.

Lemma Mean_minus f g : Mean (fun o => f o - g o) = Mean f - Mean g.
Proof. rewrite (Mean_equal _ (fun o => 1 * f o + -1 * g o)), Mean_linear by (intros; ring). ring. Qed.

(* Of two functions of Z, the one whose weighted means are all smaller is smaller. *)
Lemma below_by_means Z (u v : R -> R) :
  (forall h, (forall z, 0 <= h z) -> Mean (fun o => h (Z o) * u (Z o)) <= Mean (fun o => h (Z o) * v (Z o))) ->
  forall o, u (Z o) <= v (Z o).
Proof.
  intros Means o. set (excess z := Rmax 0 (u z - v z)). specialize (Means excess (fun z => Rmax_l _ _)).
  assert (excess (Z o) * u (Z o) - excess (Z o) * v (Z o) = 0) as Null.
  { apply (no_null_outcome (fun o => excess (Z o) * u (Z o) - excess (Z o) * v (Z o))); [| rewrite Mean_minus; lra].
    intro. unfold excess, Rmax. destruct Rle_dec; nra. }
  unfold excess, Rmax in Null. destruct Rle_dec; nra.
Qed.

Lemma given_unique X Z (u : R -> R) :
  (forall h, Mean (fun o => h (Z o) * u (Z o)) = Mean (fun o => h (Z o) * X o)) -> forall o, given X Z (Z o) = u (Z o).
Proof. intros Means o. apply Rle_antisym; apply below_by_means; intros; rewrite given_averages, Means; lra. Qed.

Lemma given_monotone Z o X Y : (forall o, True -> X o <= Y o) -> given X Z (Z o) <= given Y Z (Z o).
Proof.
  intro Below. apply below_by_means. intros. rewrite !given_averages. apply Mean_monotone. intro.
  apply Rmult_le_compat_l; auto.
Qed.

Lemma given_linear Z o a b X Y :
  given (fun o => a * X o + b * Y o) Z (Z o) = a * given X Z (Z o) + b * given Y Z (Z o).
Proof.
  apply (given_unique _ Z (fun z => a * given X Z z + b * given Y Z z)). intro h.
  rewrite (Mean_equal _ (fun o => a * (h (Z o) * given X Z (Z o)) + b * (h (Z o) * given Y Z (Z o)))) by (intros; ring).
  rewrite Mean_linear, !given_averages, <- Mean_linear. apply Mean_equal. intros. ring.
Qed.

Lemma given_of_function X Z (u : R -> R) : (forall o, X o = u (Z o)) -> forall o, given X Z (Z o) = X o.
Proof. intros Same o. rewrite Same. apply given_unique. intro. apply Mean_equal. intro. rewrite Same. trivial. Qed.

Lemma given_nonnegative X Z o : (forall o, 0 <= X o) -> 0 <= given X Z (Z o).
Proof.
  intro. rewrite <- (given_of_function (fun _ => 0) Z (fun _ => 0) (fun _ => eq_refl) o). apply given_monotone. auto.
Qed.
End Given.

Theorem tower : Table.tower.
Proof.
  set_row. rewrite (Mean_equal _ (fun o => 1 * given (fun o => X' o) (fun o => Z' o) (Z' o))) by (intros; ring).
  rewrite (given_averages _ (fun o => Z' o) (fun _ => 1)). apply Mean_equal. intros. ring.
Qed.

Theorem tower_nested : Table.tower_nested.
Proof.
  hnf. intros J E G X X_has Y Y_has Z Z_has Valued Known o. pose proof (Known o) as (? & ? & _).
  repeat split; try routine. apply (given_unique _ Y (given X Y)). intro h. rewrite given_averages.
  assert (forall o, Y o = given Y Z (Z o)) as Told by (intro; symmetry; apply Known).
  rewrite (Mean_equal _ (fun o => h (given Y Z (Z o)) * X o)) by (intro; rewrite <- Told; trivial).
  rewrite <- (given_averages X Z (fun z => h (given Y Z z))). apply Mean_equal. intro. rewrite <- Told. trivial.
Qed.

Theorem given_of_sum : Table.given_of_sum.
Proof.
  hnf. intros J E G X X_has Z Z_has m n Valued Given o. repeat split; intros; try apply Valued; try apply Given; trivial.
  apply (given_unique _ Z (fun z => Sum (fun i => given (X i) Z z) m n)). intro h.
  assert (forall c f, c * Sum f m n = Sum (fun i => c * f i) m n) as Inside.
  { intros. transitivity (c * Sum f m n + 0 * Sum f m n); [ring |]. rewrite <- Sum_linear. apply over_equal. intros. ring. }
  rewrite (Mean_equal _ _ (fun o => Inside _ _)), (Mean_equal _ _ (fun o => Inside (h (Z o)) (fun i => X i o))), !Mean_Sum.
  apply over_equal. intros. apply given_averages.
Qed.

Theorem hoelder_given : Table.hoelder_given.
Proof.
  set_row; try (apply power_has_nonnegative; [apply given_nonnegative; routine | lra]).
  apply (hoelder (fun _ => True) (fun f => given f Z' (Z' o)) (given_linear Z' o) (given_monotone Z' o)); try tauto.
  routine.
Qed.

Theorem null_event_given : Table.null_event_given.
Proof.
  hnf. intros J E G X X_has Z Z_has Positive Given o.
  assert (forall o, 0 <= X o) as Sign by routine.
  repeat split; try routine. destruct (Rlt_dec 0 (given X Z (Z o))) as [| Null]; [left; trivial | right].
  repeat split; try routine. set (cell z := If (0 < given X Z z) 0 1).
  assert (forall p, cell (Z p) * X p = 0) as Vanishes.
  { apply no_null_outcome.
    - intro p. specialize (Sign p). unfold cell, If. destruct ClassicalDedekindReals.sig_not_dec; lra.
    - rewrite <- given_averages, <- (Mean_constant 0). apply Mean_monotone. intro p. unfold cell, If.
      destruct ClassicalDedekindReals.sig_not_dec; lra. }
  set (event p := Ind (0 < X p)).
  assert (forall p, cell (Z p) * given event Z (Z p) = 0) as Unlikely.
  { apply no_null_outcome.
    - intro p. apply Rmult_le_pos; [| apply given_nonnegative; intro]; unfold cell, event, If, Ind;
        destruct ClassicalDedekindReals.sig_not_dec; lra.
    - rewrite given_averages, <- (Mean_constant 0). apply Mean_monotone. intro p. specialize (Vanishes p).
      revert Vanishes. unfold cell, event, If, Ind. repeat destruct ClassicalDedekindReals.sig_not_dec; lra. }
  specialize (Unlikely o). unfold cell in Unlikely. rewrite If_fails, Rmult_1_l in Unlikely; trivial.
Qed.

Theorem known_later : Table.known_later.
Proof.
  hnf. intros J E G X X_has Y Y_has Z Z_has First Second o. pose proof (First o). pose proof (Second o).
  repeat split; try tauto. apply (given_of_function _ Z (fun z => given X Y (given Y Z z))). intro p.
  destruct (First p) as (_ & _ & _ & Early), (Second p) as (_ & _ & _ & Late). rewrite <- Early at 1. f_equal. auto.
Qed.

Theorem same_mean : Table.same_mean.
Proof. set_row. Qed.

Theorem same_vector_mean : Table.same_vector_mean.
Proof. set_row. Qed.

Theorem same_law_symmetric : Table.same_law_symmetric.
Proof. set_row. intro. auto. Qed.

Theorem same_law_transitive : Table.same_law_transitive.
Proof. set_row. intro. etransitivity; eauto. Qed.

(* A fair coin has conditional expectations. *)
Definition coin : Expectation.
Proof.
  refine {| outcome := bool; Mean f := (f true + f false) / 2 |}; intros; try lra.
  pose proof (H true). pose proof (H false). lra.
Defined.

Example coin_conditions : Conditioning coin.
Proof.
  refine (Build_Conditioning coin (fun X Z z => If (Z true = Z false) (@Mean coin X) (If (z = Z true) (X true) (X false))) _ _).
  - intros X Z h. simpl. destruct (Req_dec (Z true) (Z false)) as [Same | Other].
    + rewrite !(If_holds (Z true = Z false)), Same by trivial. lra.
    + rewrite !(If_fails (Z true = Z false)), If_holds, If_fails by auto. lra.
  - simpl. intros f Positive Null o. pose proof (Positive true). pose proof (Positive false). destruct o; lra.
Qed.
