C     NAMELIST: both notations, parts of members, errors and output.
      PROGRAM NAMES
      DOUBLE PRECISION D(12)
      INTEGER M(0:1,-1:1)
      INTEGER*2 H
      LOGICAL L(3), T
      COMPLEX C
      CHARACTER S*8, W(3)*4, TEXT(5)*30, BAD*30
      NAMELIST /DECK/ N, X, D, M, H, L, T, C, S, W
      NAMELIST /SMALL/ N, X, S
      DATA D /12*-1.25D0/, S /'--------'/, W /3*'....'/, M /6*0/
      DO 10 I = 1, 3
        READ (5, DECK)
   10 WRITE (6, NML=DECK)
      READ (5, '(A)') BAD
      PRINT '(A)', BAD(1:13)

      WRITE (TEXT, SMALL)
      N = 0
      S = ' '
      READ (TEXT, SMALL)
      PRINT '(I3, 1X, 2A)', N, S, '|'

   20 READ (5, '(A)', END=30) BAD
      READ (BAD, DECK, IOSTAT=IOS)
      PRINT '(A, I4)', BAD, IOS
      GO TO 20
   30 READ (5, SMALL, END=40)
      PRINT *, 'missed the end'
   40 END
