(* The rows on the exponential and the logarithm. *)

Require Import Stepcheck.Basics.

Theorem exp_zero : Table.exp_zero.
Proof. row. apply exp_0. Qed.

Theorem exp_positive : Table.exp_positive.
Proof. row. positive. Qed.

Theorem exp_of_sum : Table.exp_of_sum.
Proof. row. apply exp_plus. Qed.

Theorem exp_of_difference : Table.exp_of_difference.
Proof. row. unfold Rminus. now rewrite exp_plus, exp_Ropp. Qed.

Theorem exp_of_negation : Table.exp_of_negation.
Proof. row. rewrite exp_Ropp. lra. Qed.

Theorem exp_increasing : Table.exp_increasing.
Proof. row. now apply exp_increasing. Qed.

Theorem exp_monotone : Table.exp_monotone.
Proof. row. now apply exp_le. Qed.

Theorem exp_tangent : Table.exp_tangent.
Proof. row. apply exp_ineq1_le. Qed.

Theorem exp_of_log : Table.exp_of_log.
Proof. row. now apply exp_ln. Qed.

Theorem log_one : Table.log_one.
Proof. row. apply ln_1. Qed.

Theorem log_nonzero : Table.log_nonzero.
Proof. row. now apply ln_neq_0. Qed.

Theorem log_of_exp : Table.log_of_exp.
Proof. row. apply ln_exp. Qed.

Theorem log_of_product : Table.log_of_product.
Proof. row. now apply ln_mult. Qed.

Theorem log_of_quotient : Table.log_of_quotient.
Proof. row. now apply ln_quotient. Qed.

Theorem log_of_power : Table.log_of_power.
Proof. row. apply ln_exp. Qed.

Theorem log_increasing : Table.log_increasing.
Proof. row. now apply ln_increasing. Qed.

Theorem log_monotone : Table.log_monotone.
Proof. row. now apply ln_le. Qed.

Theorem log_tangent : Table.log_tangent.
Proof. row. pose proof (exp_ineq1_le (ln x)) as T. rewrite exp_ln in T; lra. Qed.
