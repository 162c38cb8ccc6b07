;; Tail calls of every kind. `_start` reads a depth as four bytes, follows each chain that deep, and
;; prints the results in letters.
(module
  (import "wasi_snapshot_preview1" "fd_read" (func $read (param i32 i32 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "fd_write" (func $write (param i32 i32 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "sched_yield" (func $yield (result i32)))
  (memory (export "memory") 1)
  (type $step (func (param i32 i64) (result i64)))
  (table funcref (elem $up $down $leaf $again $yield))

  ;; Its parameters change places, and its local must be zero at each call.
  (func $self (param $n i32) (param $a i64) (param $b i64) (result i64) (local $zero i64)
    (if (i32.eqz (local.get $n)) (then (return (i64.sub (local.get $a) (local.get $b)))))
    (local.set $b (i64.add (local.get $b) (local.tee $zero (i64.add (local.get $zero) (i64.const 3)))))
    (return_call $self (i32.sub (local.get $n) (i32.const 1)) (local.get $b) (local.get $a)))

  ;; Two results, parameters that differ, and a call of itself beside the other.
  (func $ping (param $n i32) (param $x f64) (result f64 i32)
    (if (i32.eqz (local.get $n)) (then (return (local.get $x) (i32.const 1))))
    (if (i32.eqz (i32.rem_u (local.get $n) (i32.const 7)))
      (then (return_call $ping (i32.sub (local.get $n) (i32.const 1)) (f64.neg (local.get $x)))))
    (return_call $pong (f32.const 0.5) (local.get $x) (i64.extend_i32_u (i32.sub (local.get $n) (i32.const 1)))))
  (func $pong (param $by f32) (param $x f64) (param $n i64) (result f64 i32)
    (if (i64.eqz (local.get $n)) (then (return (local.get $x) (i32.const 2))))
    (return_call $ping (i32.wrap_i64 (i64.sub (local.get $n) (i64.const 1)))
      (f64.add (local.get $x) (f64.promote_f32 (local.get $by)))))

  ;; A cycle through the table, which makes plain calls into another cycle on its way.
  (func $up (type $step)
    (if (i32.eqz (i32.and (local.get 0) (i32.const 1023)))
      (then (local.set 1 (i64.add (local.get 1) (call $leaf (i32.const 5) (local.get 1))))))
    (return_call_indirect (type $step) (i32.sub (local.get 0) (i32.const 1)) (i64.mul (local.get 1) (i64.const 3))
      (select (i32.const 1) (i32.const 2) (i32.gt_s (local.get 0) (i32.const 1)))))
  (func $down (type $step)
    (return_call $up (i32.sub (local.get 0) (i32.const 1)) (i64.add (local.get 1) (i64.const 1))))
  ;; The cycle ends in a routine without tail calls, whose callee has some.
  (func $leaf (type $step)
    (i64.xor (i64.const 77) (call $again (i32.const 3) (local.get 1))))
  (func $again (type $step)
    (if (i32.eqz (local.get 0)) (then (return_call $self (i32.const 2) (local.get 1) (i64.const 0))))
    (return_call_indirect (type $step) (i32.sub (local.get 0) (i32.const 1)) (i64.add (local.get 1) (i64.const 9)) (i32.const 3)))

  ;; On no cycle. What is beneath the arguments is dropped, and what follows is never reached.
  (func $import (result i32) (local i32)
    i64.const 1 return_call $yield local.set 0 local.get 0)
  (func $thunk (result i32) (return_call_indirect (result i32) (i32.const 4)))

  (func $print (param $value i64) (local $at i32)
    (loop
      (i64.store8 offset=32 (local.get $at) (i64.add (i64.const 97) (i64.and (local.get $value) (i64.const 15))))
      (local.set $value (i64.shr_u (local.get $value) (i64.const 4)))
      (br_if 0 (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 1))) (i32.const 16))))
    (drop (call $write (i32.const 1) (i32.const 0) (i32.const 1) (i32.const 8))))
  (data (i32.const 0) "\20\00\00\00\11\00\00\00")
  (data (i32.const 48) "\n")

  (func (export "_start") (local $depth i32)
    (drop (call $read (i32.const 0) (i32.const 0) (i32.const 1) (i32.const 8)))
    (local.set $depth (i32.load (i32.const 32)))
    (call $print (call $self (local.get $depth) (i64.const 1) (i64.const 20)))
    (call $ping (local.get $depth) (f64.const 1))
    (call $print (i64.extend_i32_u))
    (call $print (i64.reinterpret_f64))
    (call $print (call $up (local.get $depth) (i64.const 1)))
    (call $print (call $again (local.get $depth) (i64.const 1)))
    (call $print (i64.extend_i32_u (i32.add (call $import) (call $thunk))))))
