(* The rows of checker/kernel/theories/sets.py. One proof serves numbers, integers and vectors. *)

Require Import Stepcheck.Basics Stepcheck.Ranges List Permutation Classical_Prop.
Import ListNotations.

Lemma If_holds (c : Prop) x y : c -> If c x y = x.
Proof. unfold If. destruct ClassicalDedekindReals.sig_not_dec; tauto. Qed.

Lemma If_fails (c : Prop) x y : ~ c -> If c x y = y.
Proof. unfold If. destruct ClassicalDedekindReals.sig_not_dec; tauto. Qed.

Section Lists.
Context {A : Type}.
Implicit Types (f : A -> R) (P Q : A -> Prop).

Definition select P := filter (fun z => if ClassicalDedekindReals.sig_not_dec (P z) then true else false).

Lemma select_lists l P Q : lists l Q -> (forall z, P z -> Q z) -> lists (select P l) P.
Proof.
  intros [Distinct All] Within. split; [apply NoDup_filter; trivial |]. intro z. unfold select.
  rewrite filter_In, All. specialize (Within z).
  destruct ClassicalDedekindReals.sig_not_dec as [Yes | No]; [apply NNPP in Yes |]; intuition discriminate.
Qed.

Lemma listed_alike l k P : lists l P -> lists k P -> Permutation l k.
Proof. intros [? One] [? Other]. apply NoDup_Permutation; trivial. intro. rewrite One, Other. tauto. Qed.

Lemma subset_is_finite P Q : is_finite Q -> (forall z, P z -> Q z) -> is_finite P.
Proof. intros [l Lists] Within. exists (select P l). apply select_lists with Q; trivial. Qed.

Lemma single_lists (y : A) : lists [y] (fun z => z = y).
Proof. split; [repeat constructor; auto | simpl; intuition]. Qed.

Lemma single_is_finite (y : A) : is_finite (fun z => z = y).
Proof. exists [y]. apply single_lists. Qed.

Lemma covered_is_finite l P : (forall z, P z -> In z l) -> is_finite P.
Proof.
  revert P. induction l as [| y l Smaller]; intros P Covered.
  - exists []. split; [constructor | split; [easy | apply Covered]].
  - destruct (Smaller (fun z => P z /\ z <> y)) as (k & Distinct & All).
    { intros z [Member Other]. destruct (Covered z Member); [congruence | trivial]. }
    destruct (classic (P y)).
    + exists (y :: k). split; [constructor; trivial; rewrite All; tauto |].
      intro z. simpl. rewrite All. destruct (classic (z = y)); intuition congruence.
    + exists k. split; trivial. intro z. rewrite All. intuition congruence.
Qed.

Lemma union_is_finite P Q : is_finite P -> is_finite Q -> is_finite (fun z => P z \/ Q z).
Proof.
  intros (l & _ & One) (k & _ & Other). apply (covered_is_finite (l ++ k)). intro. rewrite in_app_iff, One, Other. tauto.
Qed.

Lemma best_of_list f y l : exists z, In z (y :: l) /\ forall x, In x (y :: l) -> f x <= f z.
Proof.
  induction l as [| w l (z & Member & Best)]; [exists y; simpl; intuition (subst; lra) |].
  destruct (Rle_dec (f w) (f z)); [exists z | exists w]; (split; [simpl in *; tauto |]);
    intros x Among; assert (x = w \/ In x (y :: l)) as [-> | Old%Best] by (simpl in *; intuition); lra.
Qed.

Lemma finite_has_Max f P y : is_finite P -> P y -> has_Max f P.
Proof.
  intros (l & _ & All) Member. destruct (best_of_list f y l) as (z & Among & Best). exists z. split.
  - destruct Among as [<- | ?%All]; trivial.
  - intros x ?%All. apply Best. right. trivial.
Qed.

Lemma bounded_has_Sup f P y b : P y -> bounds f P b -> has_Sup f P.
Proof. split; eauto. Qed.

Lemma best_has_Max f P y : P y -> bounds f P (f y) -> has_Max f P.
Proof. exists y. tauto. Qed.

Lemma Max_has_Sup f P : has_Max f P -> has_Sup f P.
Proof. intros (z & ? & ?). split; eauto. Qed.

Context {L : Elements A}.

Lemma scaled_Sup f P t x : has_Sup f P -> (forall z, P z -> t * f z <= x) -> t * Sup f P <= x.
Proof.
  intros Has Bound. destruct (Rlt_dec 0 t).
  - assert (Sup f P <= x / t) as Least.
    { apply Sup_is_least; trivial. intros z ?%Bound. apply Rmult_le_reg_l with t; trivial. field_simplify; lra. }
    apply (Rmult_le_compat_l t) in Least; [| lra]. replace (t * (x / t)) with x in Least by (field; lra). trivial.
  - destruct (Sup_is_least f P Has) as [Above _], Has as [[z Member] _].
    specialize (Above z Member). specialize (Bound z Member). nra.
Qed.

Lemma Max_at f P y : P y -> bounds f P (f y) -> MaxOver f P = f y.
Proof.
  intros Member Best. destruct (ArgMax_is_best f P) as [? Own]; [exists y; tauto |].
  apply Rle_antisym; [apply Best | apply Own]; trivial.
Qed.

Lemma Max_is_Sup f P : has_Max f P -> MaxOver f P = Sup f P.
Proof.
  intro Has. destruct (ArgMax_is_best f P Has), (Sup_is_least f P (Max_has_Sup f P Has)) as [Above Least].
  apply Rle_antisym; [apply Above | apply Least]; trivial.
Qed.

Lemma listing_alike l P : lists l P -> Permutation (listing P) l.
Proof. intro Lists. apply listed_alike with P; trivial. apply listing_lists. exists l. trivial. Qed.

Lemma Count_single (y : A) : Count (fun z => z = y) = 1.
Proof. unfold Count. rewrite (Permutation_length (listing_alike _ _ (single_lists y))). trivial. Qed.

Lemma Count_covered l P : (forall z, P z -> In z l) -> Count P <= INR (length l).
Proof.
  intro Covered. destruct (listing_lists P (covered_is_finite l P Covered)) as [Distinct All].
  apply le_INR, NoDup_incl_length; trivial. intros z ?%All. auto.
Qed.

Lemma Count_subset P Q : is_finite Q -> (forall z, P z -> Q z) -> Count P <= Count Q.
Proof. intros [_ All]%listing_lists Within. apply Count_covered. intros. apply All. auto. Qed.

Lemma Count_union P Q : is_finite P -> is_finite Q -> Count (fun z => P z \/ Q z) <= Count P + Count Q.
Proof.
  intros [_ One]%listing_lists [_ Other]%listing_lists. unfold Count at 2 3. rewrite <- plus_INR, <- app_length.
  apply Count_covered. intro. rewrite in_app_iff, One, Other. tauto.
Qed.

Lemma Count_inhabited P k : is_finite P -> (1 <= k)%Z -> IZR k <= Count P -> exists z, P z.
Proof.
  intros [_ All]%listing_lists ?%IZR_le. unfold Count. destruct (listing P) as [| z l]; [simpl; lra |].
  exists z. apply All. left. trivial.
Qed.

Section Folds.
Variables (op : R -> R -> R) (unit : R).
Hypotheses (swap : forall x y z, op x (op y z) = op y (op x z)) (neutral : forall x, op unit x = x).

Lemma fold_alike f l k : Permutation l k -> fold_right op unit (map f l) = fold_right op unit (map f k).
Proof. induction 1; simpl; try congruence; trivial. Qed.

Lemma fold_selected f P l :
  fold_right op unit (map f (select P l)) = fold_right op unit (map (fun z => If (P z) (f z) unit) l).
Proof.
  induction l as [| z l Rest]; trivial. simpl. rewrite <- Rest. unfold If.
  destruct ClassicalDedekindReals.sig_not_dec; simpl; rewrite ?neutral; trivial.
Qed.

Lemma fold_within f P Q l : lists l Q -> (forall z, P z -> Q z) ->
  fold_right op unit (map f (listing P)) = fold_right op unit (map (fun z => If (P z) (f z) unit) l).
Proof. intros. rewrite <- fold_selected. apply fold_alike, listing_alike, select_lists with Q; trivial. Qed.

Lemma fold_subset f P Q : is_finite Q -> (forall z, P z -> Q z) ->
  fold_right op unit (map f (listing P)) = fold_right op unit (map (fun z => If (P z) (f z) unit) (listing Q)).
Proof. intros ?%listing_lists. apply fold_within. trivial. Qed.
End Folds.

Lemma SumOver_listed f l P : lists l P -> SumOver f P = fold_right Rplus 0 (map f l).
Proof. intro. apply fold_alike; [intros; ring | apply listing_alike; trivial]. Qed.

Lemma SumOver_one f P y : is_finite P -> P y -> SumOver (fun z => If (z = y) (f z) 0) P = f y.
Proof.
  intros. unfold SumOver. rewrite <- (fold_subset Rplus 0) with (P := fun z => z = y); intros; subst; trivial; try ring.
  fold (SumOver f (fun z => z = y)). rewrite (SumOver_listed f _ _ (single_lists y)). simpl. ring.
Qed.

Lemma image_lists (g h : A -> A) l P Q : lists l P ->
  (forall z, P z -> Q (g z) /\ h (g z) = z) -> (forall z, Q z -> P (h z) /\ g (h z) = z) -> lists (map g l) Q.
Proof.
  intros [Distinct All] Forth Back. split.
  - apply (NoDup_map_inv h). rewrite map_map, (map_ext_in _ (fun z => z)), map_id; trivial. intros z ?%All. apply Forth. trivial.
  - intro z. rewrite in_map_iff. split; [intros (y & <- & ?%All); apply Forth; trivial |].
    intros [?%All ?]%Back. eauto.
Qed.
End Lists.

(* What each hypothesis about all elements says of one. *)
Ltac at_point z := repeat match goal with H : forall _, _ |- _ => pose proof (H z); revert H end; intros.
Ltac routine :=
  intros; cbv beta in *;
  first [ tauto | match goal with z : ?T, _ : forall _ : ?T, _ |- _ => at_point z; tauto end ].
Ltac set_row :=
  hnf; intros; repeat match goal with H : _ /\ _ |- _ => destruct H end;
  repeat match goal with |- _ /\ _ => split | |- forall _, _ => intro end; try solve [trivial | routine].
Ltac at_the_best :=
  match goal with H : has_Max ?f ?P |- _ => destruct (ArgMax_is_best f P H) as [? _]; unfold MaxOver; at_point (ArgMax f P) end;
  cbv beta in *; tauto.
Ltac nth_is_in :=
  match goal with |- context [Nth ?k ?P] =>
    assert (P (Nth k P)) by (apply Nth_is_in; first [ eapply Count_inhabited; eassumption | unfold has_Sup in *; tauto ]);
    at_point (Nth k P)
  end; cbv beta in *; tauto.

Ltac sup_above := set_row; apply Sup_is_least; trivial.
Theorem sup_above_real : Table.sup_above_real. Proof. sup_above. Qed.
Theorem sup_above_int : Table.sup_above_int. Proof. sup_above. Qed.
Theorem sup_above_vector : Table.sup_above_vector. Proof. sup_above. Qed.

Ltac sup_least := set_row; apply scaled_Sup; trivial; routine.
Theorem sup_least_real : Table.sup_least_real. Proof. sup_least. Qed.
Theorem sup_least_int : Table.sup_least_int. Proof. sup_least. Qed.
Theorem sup_least_vector : Table.sup_least_vector. Proof. sup_least. Qed.

Ltac sup_exists :=
  set_row; try (apply Sup_is_least; [| intro; routine]);
  match goal with _ : 0 < _ ?y, x : R |- _ => apply (bounded_has_Sup _ _ y x); [trivial | intro; routine] end.
Theorem sup_exists_real : Table.sup_exists_real. Proof. sup_exists. Qed.
Theorem sup_exists_int : Table.sup_exists_int. Proof. sup_exists. Qed.
Theorem sup_exists_vector : Table.sup_exists_vector. Proof. sup_exists. Qed.

Ltac sup_inhabited := set_row; nth_is_in.
Theorem sup_inhabited_real : Table.sup_inhabited_real. Proof. sup_inhabited. Qed.
Theorem sup_inhabited_int : Table.sup_inhabited_int. Proof. sup_inhabited. Qed.
Theorem sup_inhabited_vector : Table.sup_inhabited_vector. Proof. sup_inhabited. Qed.

Ltac max_is_sup := set_row; auto using Max_has_Sup, Max_is_Sup.
Theorem max_is_sup_real : Table.max_is_sup_real. Proof. max_is_sup. Qed.
Theorem max_is_sup_int : Table.max_is_sup_int. Proof. max_is_sup. Qed.
Theorem max_is_sup_vector : Table.max_is_sup_vector. Proof. max_is_sup. Qed.

Ltac max_attained := set_row; at_the_best.
Theorem max_attained_real : Table.max_attained_real. Proof. max_attained. Qed.
Theorem max_attained_int : Table.max_attained_int. Proof. max_attained. Qed.
Theorem max_attained_vector : Table.max_attained_vector. Proof. max_attained. Qed.

Ltac max_at :=
  set_row;
  match goal with _ : 0 < _ ?y |- _ => first [ apply (best_has_Max _ _ y) | apply Max_at ]; [trivial | intro; routine] end.
Theorem max_at_real : Table.max_at_real. Proof. max_at. Qed.
Theorem max_at_int : Table.max_at_int. Proof. max_at. Qed.
Theorem max_at_vector : Table.max_at_vector. Proof. max_at. Qed.

Ltac max_of_finite := set_row; eapply finite_has_Max; cbv beta; eauto.
Theorem max_of_finite_real : Table.max_of_finite_real. Proof. max_of_finite. Qed.
Theorem max_of_finite_int : Table.max_of_finite_int. Proof. max_of_finite. Qed.
Theorem max_of_finite_vector : Table.max_of_finite_vector. Proof. max_of_finite. Qed.

Ltac argmax := set_row; at_the_best.
Theorem argmax_real : Table.argmax_real. Proof. argmax. Qed.
Theorem argmax_int : Table.argmax_int. Proof. argmax. Qed.
Theorem argmax_vector : Table.argmax_vector. Proof. argmax. Qed.

Ltac argmax_exists := set_row.
Theorem argmax_exists_real : Table.argmax_exists_real. Proof. argmax_exists. Qed.
Theorem argmax_exists_int : Table.argmax_exists_int. Proof. argmax_exists. Qed.
Theorem argmax_exists_vector : Table.argmax_exists_vector. Proof. argmax_exists. Qed.

Ltac element := set_row; nth_is_in.
Theorem element_real : Table.element_real. Proof. element. Qed.
Theorem element_int : Table.element_int. Proof. element. Qed.
Theorem element_vector : Table.element_vector. Proof. element. Qed.

Ltac size := set_row; apply pos_INR.
Theorem size_real : Table.size_real. Proof. size. Qed.
Theorem size_int : Table.size_int. Proof. size. Qed.
Theorem size_vector : Table.size_vector. Proof. size. Qed.

Ltac size_of_single := set_row; first [ apply single_is_finite | apply Count_single ].
Theorem size_of_single_real : Table.size_of_single_real. Proof. size_of_single. Qed.
Theorem size_of_single_int : Table.size_of_single_int. Proof. size_of_single. Qed.
Theorem size_of_single_vector : Table.size_of_single_vector. Proof. size_of_single. Qed.

Ltac size_of_union := set_row; first [ apply union_is_finite | apply Count_union ]; trivial.
Theorem size_of_union_real : Table.size_of_union_real. Proof. size_of_union. Qed.
Theorem size_of_union_int : Table.size_of_union_int. Proof. size_of_union. Qed.
Theorem size_of_union_vector : Table.size_of_union_vector. Proof. size_of_union. Qed.

Ltac subset_sum := set_row; first [ eapply subset_is_finite; [eassumption |] | apply Count_subset | apply (fold_subset Rplus 0) ]; trivial; try intro; try ring; intros; try ring; routine.
Theorem subset_sum_real : Table.subset_sum_real. Proof. subset_sum. Qed.
Theorem subset_sum_int : Table.subset_sum_int. Proof. subset_sum. Qed.
Theorem subset_sum_vector : Table.subset_sum_vector. Proof. subset_sum. Qed.

Ltac subset_product := set_row; first [ eapply subset_is_finite; [eassumption |] | apply (fold_subset Rmult 1) ]; trivial; try intro; intros; try ring; routine.
Theorem subset_product_real : Table.subset_product_real. Proof. subset_product. Qed.
Theorem subset_product_int : Table.subset_product_int. Proof. subset_product. Qed.
Theorem subset_product_vector : Table.subset_product_vector. Proof. subset_product. Qed.

Ltac one_element := set_row; first [ subst; assumption | apply SumOver_one; trivial ].
Theorem one_element_real : Table.one_element_real. Proof. one_element. Qed.
Theorem one_element_int : Table.one_element_int. Proof. one_element. Qed.
Theorem one_element_vector : Table.one_element_vector. Proof. one_element. Qed.

Theorem reindex : Table.reindex.
Proof.
  hnf. intros J L A A_has B B_has f f_has g g_has h h_has [_ Lists%listing_lists] Forth Back.
  assert (lists (map g (listing (fun z => 0 < A z))) (fun z => 0 < B z)) as Image
    by (eapply image_lists with (h := h); eauto; routine).
  repeat match goal with |- _ /\ _ => split | |- forall _, _ => intro end; try routine; try (eexists; eassumption).
  - pose proof (Forth z). pose proof (Back (g z)). tauto.
  - rewrite (SumOver_listed _ _ _ Image), map_map. trivial.
Qed.

Definition range m n := map (fun k => (m + Z.of_nat k)%Z) (seq 0 (Z.to_nat (n - m + 1))).

Lemma range_lists m n : lists (range m n) (fun z => m <= z <= n)%Z.
Proof.
  split; unfold range.
  - apply FinFun.Injective_map_NoDup; [intros x y; lia | apply seq_NoDup].
  - intro z. rewrite in_map_iff. split; [intros (k & <- & ?%in_seq); lia |].
    exists (Z.to_nat (z - m)). rewrite in_seq. lia.
Qed.

Lemma Sum_of_range f m n : Sum f m n = fold_right Rplus 0 (map f (range m n)).
Proof.
  unfold Sum, over, range. induction (Z.to_nat (n - m + 1)) as [| k Earlier]; trivial.
  rewrite seq_S, map_app, (fold_alike Rplus 0 ltac:(intros; ring) f _ _ (Permutation_app_comm _ _)).
  simpl. rewrite <- Earlier. ring.
Qed.

Theorem within_range : Table.within_range.
Proof.
  set_row; try (apply subset_is_finite with (fun z => m <= z <= n)%Z; [eexists; apply range_lists | routine]).
  rewrite Sum_of_range. apply (fold_within Rplus 0) with (fun z => m <= z <= n)%Z; try apply range_lists; intros; try ring.
  routine.
Qed.

Theorem one_index : Table.one_index.
Proof.
  set_row; [subst; trivial |].
  rewrite Sum_of_range, <- (fold_selected Rplus 0 ltac:(intros; ring) f (fun i => i = k)).
  rewrite (fold_alike Rplus 0 ltac:(intros; ring) f _ [k]); [simpl; ring |].
  apply listed_alike with (fun i => i = k); [| apply single_lists].
  eapply select_lists; [apply range_lists | simpl; lia].
Qed.
