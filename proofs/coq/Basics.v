(* Where an operator has a value, it is the standard library's. *)

Require Export Reals Lra Lia Psatz.
Require Export Stepcheck.Meaning.
Require Stepcheck.Table.
Open Scope R_scope.

Lemma floor_spec x : floor x <= x < floor x + 1.
Proof. unfold floor. destruct (base_Int_part x). lra. Qed.

Lemma integers_apart m n : IZR m < IZR n -> IZR m + 1 <= IZR n.
Proof. intros H%lt_IZR. rewrite <- plus_IZR. apply IZR_le. lia. Qed.

Lemma floor_greatest n x : IZR n <= x -> IZR n <= floor x.
Proof.
  intros H. apply Rnot_lt_le. intros L%integers_apart.
  pose proof (floor_spec x). unfold floor in *. lra.
Qed.

Lemma floor_unique n x : IZR n <= x < IZR n + 1 -> floor x = IZR n.
Proof.
  intros [H1 H2]. apply Rle_antisym; [| now apply floor_greatest].
  apply Rnot_lt_le. intros L%integers_apart. pose proof (floor_spec x). unfold floor in *. lra.
Qed.

Lemma floor_IZR n : floor (IZR n) = IZR n.
Proof. apply floor_unique. lra. Qed.

Lemma floor_INR n : floor (INR n) = INR n.
Proof. rewrite INR_IZR_INZ. apply floor_IZR. Qed.

Lemma as_integer_IZR n : as_integer (IZR n) = Some n.
Proof.
  pose proof (floor_IZR n) as H. unfold as_integer.
  destruct Req_EM_T; [| easy]. f_equal. now apply eq_IZR.
Qed.

Lemma as_natural_INR n : as_natural (INR n) = Some n.
Proof.
  unfold as_natural. destruct Rle_dec as [_ | []]; [| apply pos_INR].
  rewrite INR_IZR_INZ, as_integer_IZR. simpl. now rewrite Nat2Z.id.
Qed.

Lemma natural n : 0 <= IZR n -> exists k, IZR n = INR k.
Proof. intros H%le_IZR. exists (Z.to_nat n). now rewrite INR_IZR_INZ, Z2Nat.id. Qed.

Lemma exp_le x y : x <= y -> exp x <= exp y.
Proof. intros [H | ->]; [left; now apply exp_increasing | lra]. Qed.

Lemma ln_le x y : 0 < x -> x <= y -> ln x <= ln y.
Proof. intros ? [? | ->]; [left; now apply ln_increasing | lra]. Qed.

Lemma ln_quotient x y : 0 < x -> 0 < y -> ln (x / y) = ln x - ln y.
Proof. intros. unfold Rdiv. rewrite ln_mult, ln_Rinv; auto with real. Qed.

Lemma quotient_nonnegative x y : 0 <= x -> 0 < y -> 0 <= x / y.
Proof. intros. apply Rmult_le_pos; auto with real. Qed.

Section Values.
Context {J : Junk}.

Lemma div_value x y : y <> 0 -> div x y = x / y.
Proof. unfold div. now destruct Req_EM_T. Qed.

Lemma log_value x : 0 < x -> log x = ln x.
Proof. unfold log. now destruct Rlt_dec. Qed.

Lemma power_value x y : 0 < x -> power x y = exp (y * ln x).
Proof. unfold power. now destruct Rlt_dec. Qed.

Lemma power_0_l y : 0 < y -> power 0 y = 0.
Proof. unfold power. repeat destruct Rlt_dec; repeat destruct Req_EM_T; lra. Qed.

Lemma power_integer x n : x <> 0 -> power x (IZR n) = powerRZ x n.
Proof.
  intros. unfold power. destruct Rlt_dec; [now rewrite powerRZ_Rpower |].
  destruct Req_EM_T; [easy |]. now rewrite as_integer_IZR.
Qed.

Lemma power_0_r x : power x 0 = 1.
Proof.
  destruct (Req_dec x 0) as [-> | H]; [| now rewrite power_integer].
  unfold power. repeat destruct Rlt_dec; repeat destruct Req_EM_T; lra.
Qed.

Lemma power_natural x n : power x (INR n) = x ^ n.
Proof.
  destruct (Req_dec x 0) as [-> | H]; [| now rewrite INR_IZR_INZ, power_integer, pow_powerRZ].
  destruct n; [apply power_0_r |]. rewrite power_0_l by (apply lt_0_INR; lia). simpl. ring.
Qed.

Lemma power_literal x n : power x (IZR (Zpos n)) = x ^ Pos.to_nat n.
Proof. now rewrite <- power_natural, INR_IZR_INZ, positive_nat_Z. Qed.

Lemma power_1_r x : power x 1 = x.
Proof. rewrite power_literal. simpl. ring. Qed.

Lemma factorial_value n : factorial (INR n) = INR (fact n).
Proof. unfold factorial. now rewrite as_natural_INR. Qed.

Lemma binomial_value n k : binomial (INR n) (INR k) = INR (choose n k).
Proof. unfold binomial. now rewrite !as_natural_INR. Qed.

End Values.

Ltac positive :=
  solve [ assumption | lra | apply exp_pos | apply INR_fact_lt_0
        | apply Rdiv_lt_0_compat; positive | apply Rmult_lt_0_compat; positive ].

Ltac nonzero := solve [assumption | lra | apply Rgt_not_eq, Rlt_gt; positive].

(* Replace each operator that plainly has a value by the standard library's. *)
Ltac values :=
  repeat match goal with
  | |- context [div ?x ?y] => rewrite (div_value x y) by nonzero
  | H : context [div ?x ?y] |- _ => rewrite (div_value x y) in H by nonzero
  | |- context [log ?x] => rewrite (log_value x) by positive
  | |- context [power ?x 0] => rewrite (power_0_r x)
  | |- context [power 0 ?y] => rewrite (power_0_l y) by positive
  | |- context [power ?x (IZR (Zpos ?n))] =>
      let k := eval compute in (Pos.to_nat n) in rewrite (power_literal x n); change (Pos.to_nat n) with k
  | |- context [power ?x ?y] => rewrite (power_value x y) by positive
  end.

(* Begin the proof of a row. Its variables keep the names that they have in the table. *)
Ltac row := red; intros; values.

(* A number that is at least 0 is positive or is 0. *)
Ltac positive_or_zero x :=
  let H := fresh in
  assert (0 < x \/ x = 0) as [H | H] by lra; [| subst x];
  rewrite ?Rmult_0_l, ?Rmult_0_r, ?Rplus_0_l, ?Rplus_0_r; values.

(* Ranges of integers *)

Lemma range_ind m (P : Z -> Prop) :
  (forall n, (n < m)%Z -> P n) -> (forall n, (m <= n)%Z -> P (n - 1)%Z -> P n) -> forall n, P n.
Proof.
  intros Empty Step n. destruct (Z_lt_le_dec n m) as [L | L]; [auto |].
  revert n L. apply Z.le_ind; [now intros ? ? -> | apply Step, Empty; lia |].
  intros n ? ?. apply Step; [lia |]. now replace (Z.succ n - 1)%Z with n by lia.
Qed.

Lemma over_empty {A} op (e : A) f m n : (n < m)%Z -> over op e f m n = e.
Proof. intros. unfold over. now replace (Z.to_nat _) with O by lia. Qed.

Lemma over_last {A} op (e : A) f m n : (m <= n)%Z -> over op e f m n = op (over op e f m (n - 1)) (f n).
Proof.
  intros. unfold over. replace (Z.to_nat (n - m + 1)) with (S (Z.to_nat (n - 1 - m + 1))) by lia.
  simpl. do 2 f_equal. lia.
Qed.

(* Induction on the end n of a range that starts at m. *)
Ltac along m n :=
  unfold Sum, Product, Maximum, vector_Sum in *; induction n as [n Empty | n Last IH] using (range_ind m);
  [ rewrite ?(over_empty _ _ _ m n) by lia | rewrite ?(over_last _ _ _ m n) by lia ].

Lemma power_has_nonnegative x y : 0 <= x -> 0 <= y -> power_has x y.
Proof. unfold power_has. lra. Qed.

Lemma power_has_natural x n : (0 <= n)%Z -> power_has x (IZR n).
Proof. intros H%IZR_le. pose proof (floor_IZR n). unfold power_has. lra. Qed.

(* The goal is a part of a premise. *)
Ltac known := match goal with H : _ |- _ => solve [eapply H; (eassumption || lia)] end.

(* Begin the proof of a structured row, and settle where its letters have values. *)
Ltac structured_row :=
  red; intros;
  repeat match goal with |- _ /\ _ => split | |- forall _, _ => intro end;
  try solve [known | lia | lra | now apply power_has_natural].
