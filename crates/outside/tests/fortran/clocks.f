C     Every form of the timers and of the calendar.
      PROGRAM CLOCKS
      DOUBLE PRECISION SECOND, D, DT(2), RATE
      REAL T(2)
      INTEGER*8 C8, R8, M8
      INTEGER C, R, V(8), TIME
      CHARACTER DAY*8, HOUR*12, ZONE*5, FDATE*24, LONG*24
      CALL START
      CALL CPU_TIME(X)
      CALL CHECK('CPU_TIME', DBLE(X))
      CALL CPU_TIME(D)
      CALL CHECK('CPU_TIME, double', D)
      CALL CHECK('SECOND', SECOND())
      CALL CHECK('SECOND with an argument', SECOND(0.0))
      CALL CHECK('ETIME', DBLE(ETIME(T)))
      X = ETIME(DT)
      CALL CHECK('ETIME, double', DT(1) + DT(2))
      X = DTIME(T)
      CALL CHECK('DTIME', DBLE(X))
      CALL CHECK('DTIME again', DBLE(X + DTIME(T)))
      CALL SYSTEM_CLOCK(C)
      CALL CHECK('SYSTEM_CLOCK', C / 1D3)
      CALL SYSTEM_CLOCK(C, RATE)
      CALL CHECK('SYSTEM_CLOCK, real rate', C / RATE)
      CALL SYSTEM_CLOCK(C8, R8, M8)
      CALL CHECK('SYSTEM_CLOCK, long', C8 / DBLE(R8))
      CALL CHECK('MCLOCK', MCLOCK() / 1D6)
      CALL CHECK('SECNDS', SECNDS(-2.0) - 2D0)
      CALL SYSTEM_CLOCK(C, R, M)
      PRINT *, R, M, R8, M8

      CALL DATE_AND_TIME(DAY)
      PRINT *, DAY
      CALL DATE_AND_TIME(DAY, HOUR, ZONE, V)
      CALL CHECK('DATE_AND_TIME', V(7) + V(8) / 1D3)
      CALL DATE_AND_TIME(DAY, HOUR)
      READ (HOUR, '(F10.3)') D
      CALL CHECK('DATE_AND_TIME as text', D)
      PRINT *, ZONE, (V(I), I = 1, 6)
      ZONE = ' '
      CALL DATE_AND_TIME(DAY, HOUR, ZONE)
      CALL IDATE(V)
      CALL ITIME(V(4))
      CALL IDATE(I, J, K)
      PRINT *, ZONE, (V(N), N = 1, 5), I, J, K, TIME() / 60
      CALL DATE(LONG)
      PRINT *, LONG(1:9)
      LONG = FDATE()
      PRINT *, LONG(1:17), LONG(20:)
      END

C     Waits, so that a timer which gives 0 is wrong.
      SUBROUTINE START
      DOUBLE PRECISION BEFORE
      COMMON /WATCH/ BEFORE
   10 CALL CPU_TIME(BEFORE)
      IF (BEFORE .LT. 4D-3) GO TO 10
      END

C     A reading lies between those around it, to within a millisecond.
      SUBROUTINE CHECK(NAME, T)
      CHARACTER NAME*(*)
      DOUBLE PRECISION T, BEFORE, AFTER
      COMMON /WATCH/ BEFORE
      CALL CPU_TIME(AFTER)
      PRINT *, NAME, T .GE. BEFORE - 1D-3 .AND. T .LE. AFTER + 1D-6
      BEFORE = AFTER
      END
