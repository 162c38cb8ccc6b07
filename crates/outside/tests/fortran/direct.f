C     Direct access, unformatted and formatted, and its errors.
      PROGRAM DIRECT
      DOUBLE PRECISION X
      CHARACTER LINE*24, S*8
      INTEGER E(12)
      OPEN (10, FILE='table.tmp', ACCESS='DIRECT', RECL=12)
      OPEN (11, STATUS='SCRATCH', ACCESS='DIRECT', RECL=12)
      DO 20 N = 10, 11
        DO 10 I = 5, 1, -2
   10   WRITE (N, REC=I) I, I / 4D0
        WRITE (N, REC=3) 33
        READ (N, REC=5) I, X
        READ (N, REC=2) J
        READ (N, REC=3) K, L
        INQUIRE (N, NEXTREC=NEXT)
   20 PRINT '(A, I2, F5.2, 4I3)', 'any order', I, X, J, K, L, NEXT
      CLOSE (10)
      OPEN (10, FILE='table.tmp', ACCESS='DIRECT', RECL=4, STATUS='OLD')
      READ (10, REC=13) I
      PRINT '(A, I2)', 'another length', I

      OPEN (12, FILE='text.tmp', ACCESS='DIRECT', RECL=8,
     &      FORM='FORMATTED')
      WRITE (12, '(2I3)', REC=2) 1, 2, 3
      WRITE (12, '(A, T7, A)', REC=1) 'ab', 'yz'
      READ (12, '(A / 3X, I3 / I3)', REC=1) S, I, J
      INQUIRE (12, NEXTREC=NEXT)
      PRINT '(2A, 3I2)', 'several records ', S, I, J, NEXT
      CLOSE (12)
      OPEN (12, FILE='text.tmp')
      READ (12, '(A)') LINE
      PRINT '(3A)', '[', LINE, ']'

      READ (10, REC=16, ERR=30) I
      PRINT *, 'read past the end'
   30 READ (10, REC=16, IOSTAT=E(1)) I
      READ (10, REC=0, IOSTAT=E(2)) I
      WRITE (10, REC=2147483647, IOSTAT=E(3)) I
      OPEN (13, FILE='bad.tmp', ACCESS='DIRECT', RECL=NEXT-4,
     &      IOSTAT=E(4))
      READ (10, REC=1, IOSTAT=E(5)) I, J
      WRITE (10, REC=1, IOSTAT=E(6)) I, J
      READ (10, '(I3)', REC=1, IOSTAT=E(7)) I
      READ (12, '(I3)', REC=1, IOSTAT=E(8)) I
      READ (10, IOSTAT=E(9)) I
      ENDFILE (10, IOSTAT=E(10))
      OPEN (14, STATUS='SCRATCH', ACCESS='DIRECT', RECL=2,
     &      FORM='FORMATTED')
      WRITE (14, '(I3)', REC=1, IOSTAT=E(11)) I
      READ (10, REC=1, IOSTAT=E(12)) I
      PRINT '(A, 13I4)', 'errors', E, I
      END
