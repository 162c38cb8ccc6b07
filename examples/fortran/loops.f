C     Times a loop of the length that it reads. It doubles the passes
C     until they take a second, and adds its finding to loops.log.
      PROGRAM LOOPS
      DIMENSION X(100), Y(100)
      LOGICAL THERE
      READ (*, *) N
      DO 10 I = 1, N
         Y(I) = I
   10 CONTINUE
      NPASS = 1
   20 NPASS = 2 * NPASS
      CALL CPU_TIME(START)
      DO 30 I = 1, NPASS
         CALL PREFIX(N, Y, X)
   30 CONTINUE
      CALL CPU_TIME(FINISH)
      IF (FINISH - START .LT. 1.0) GO TO 20

      INQUIRE (FILE='loops.log', EXIST=THERE)
      OPEN (8, FILE='loops.log', ACCESS='APPEND')
      IF (.NOT. THERE) WRITE (8, '(A)') '  Passes     Sum'
      WRITE (8, '(I8, F8.1)') NPASS, X(N)
      CLOSE (8)
      END

      SUBROUTINE PREFIX(N, Y, X)
      DIMENSION X(N), Y(N)
      X(1) = Y(1)
      DO 10 I = 2, N
         X(I) = X(I-1) + Y(I)
   10 CONTINUE
      END
