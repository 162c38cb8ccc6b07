;; What only Wasmtime compiles: vectors, exceptions, and more results than there are registers for.
;; Each has many values live across it. `main` returns 0 if all the sums are right.
(module
  (tag $thrown (param i32))
  (memory 1)
  (global $seed (mut i32) (i32.const 3))

  (func $opaque (param v128) (result v128)
    (global.set $seed (i32.add (global.get $seed) (i32.const 0)))
    (i32x4.add (local.get 0) (v128.const i32x4 1 2 3 4)))

  ;; Vectors in slots across a call must keep all 16 bytes.
  (func $vectors (param $n i32) (result i32) (local $a v128) (local $b v128) (local $c v128) (local $x f64)
    (local.set $a (i32x4.splat (global.get $seed)))
    (local.set $b (i32x4.mul (local.get $a) (v128.const i32x4 1 10 100 1000)))
    (local.set $x (f64.convert_i32_s (global.get $seed)))
    (loop $again
      (local.set $c (i32x4.add (local.get $c) (call $opaque (local.get $a))))
      (local.set $c (i32x4.add (local.get $c) (local.get $b)))
      (local.set $x (f64.add (local.get $x) (f64.const 1)))
      (br_if $again (local.tee $n (i32.sub (local.get $n) (i32.const 1)))))
    (i32.add (i32.trunc_f64_s (local.get $x))
      (i32.add (i32x4.extract_lane 0 (local.get $c)) (i32x4.extract_lane 3 (local.get $c)))))

  (func $throws_if_odd (param i32) (result i32)
    (if (i32.and (local.get 0) (i32.const 1)) (then (throw $thrown (local.get 0))))
    (i32.const 100))

  ;; No register survives a throw.
  (func $exceptions (param $n i32) (result i32) (local $sum i32) (local $x f64)
    (loop $again
      (local.set $sum (i32.add (local.get $sum)
        (block $caught (result i32)
          (try_table (result i32) (catch $thrown $caught) (call $throws_if_odd (local.get $n))))))
      (local.set $x (f64.add (local.get $x) (f64.convert_i32_s (global.get $seed))))
      (br_if $again (local.tee $n (i32.sub (local.get $n) (i32.const 1)))))
    (i32.add (local.get $sum) (i32.trunc_f64_s (local.get $x))))

  (func $many (param $n i32) (result i32 i32 i32 i32 i32 i32 i32 i32 i32 i32 i32 i32 i32 i32 i32 i32 i32 i32)
    (local.get $n) (i32.const 1) (i32.const 2) (i32.const 3) (i32.const 4) (i32.const 5)
    (local.get $n) (i32.const 6) (i32.const 7) (i32.const 8) (i32.const 9) (i32.const 10)
    (local.get $n) (i32.const 11) (i32.const 12) (i32.const 13) (i32.const 14) (global.get $seed))

  (func $results (param $n i32) (result i32)
    (call $many (local.get $n))
    i32.add i32.add i32.add i32.add i32.add i32.add i32.add i32.add i32.add
    i32.add i32.add i32.add i32.add i32.add i32.add i32.add i32.add
    (i32.mul (local.get $n)))

  (func (export "main") (result i32)
    (i32.or (i32.ne (call $vectors (i32.const 10)) (i32.const 30153))
      (i32.or (i32.shl (i32.ne (call $exceptions (i32.const 10)) (i32.const 555)) (i32.const 1))
        (i32.shl (i32.ne (call $results (i32.const 2)) (i32.const 228)) (i32.const 2))))))
