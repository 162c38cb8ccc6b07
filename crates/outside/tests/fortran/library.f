C     Library routines, and programs that use their names otherwise.
      PROGRAM LIBRAR
      DOUBLE PRECISION DERF, DERFC, D, DT(2)
      REAL T(2)
      CHARACTER S*8
      COMMON /DATE/ YEAR
      PRINT '(2I11, 2F10.7)', IRAND(), IRAND(0), RAND(), RAND(0)
      PRINT '(2I11)', IRAND(1), IRAND(77)
      CALL SRAND(1)
      PRINT '(F14.11)', RAND(0)
      PRINT '(2F9.6, 2F18.15)', ERF(.5), ERFC(.5), DERF(.5D0),
     &  DERFC(.5D0)
      S = 'set'
      PRINT '(2I2)', LNBLNK(S), LEN_TRIM(' ')
      CALL GETENV('NOT_SET ', S)
      PRINT '(3A)', '[', S, ']'
      CALL SECOND(D)
      CALL ETIME(T, X)
      CALL DTIME(DT, Y)
      CALL TIME(S)
      PRINT '(3L2, 1X, A)', 0 .LT. D .AND. D .LT. X .AND. X .LT. Y,
     &  X .EQ. T(1) + T(2), Y .EQ. REAL(DT(1)), S(1:6)
      YEAR = 1977
      CALL NAMES
      CALL CPU_TIME(I, J)
      PRINT '(3I5)', I, J, MCLOCK(3)
      CALL FLUSH
      CALL EXIT(0)
      END

      SUBROUTINE NAMES
      DOUBLE PRECISION DERF
      COMMON /DATE/ YEAR
      EQUIVALENCE (ERF, TIME)
      TIME = 2
      RAND = 3
      PRINT '(4F7.1)', ERF, RAND, YEAR, DERF(0D0)
      END

      SUBROUTINE CPU_TIME(I, J)
      I = 4
      J = 5
      END

      FUNCTION MCLOCK(N)
      CHARACTER S*(*)
      MCLOCK = 2 * N
      RETURN
      ENTRY LENGTH(S)
      LENGTH = LEN(S)
      END
