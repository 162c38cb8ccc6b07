C     INQUIRE by unit and by file, with every specifier.
      PROGRAM ASK
      LOGICAL THERE
      CHARACTER SHORT*3
      CALL BYFILE('kept.tmp')
      OPEN (10, FILE='kept.tmp', BLANK='ZERO')
      OPEN (11, FILE='table.tmp', ACCESS='DIRECT', RECL=8)
      OPEN (12, STATUS='SCRATCH', ACCESS='DIRECT', RECL=5,
     &      FORM='FORMATTED')
      OPEN (13, STATUS='SCRATCH', FORM='UNFORMATTED')
      WRITE (11, REC=3) 1
      WRITE (14, *) 1
      DO 10 N = 9, 14
   10 CALL BYUNIT(N)
      CALL BYUNIT(6)
      CALL BYUNIT(-7)
      CALL BYFILE('kept.tmp   ')
      CALL BYFILE('./table.tmp')
      CLOSE (10)
      CALL BYFILE('kept.tmp')
      CLOSE (11, STATUS='DELETE')
      INQUIRE (FILE='table.tmp', EXIST=THERE, IOSTAT=IOS, ERR=20)
      INQUIRE (6, ACCESS=SHORT)
      PRINT *, THERE, IOS, ' ', SHORT
   20 END

      SUBROUTINE BYUNIT(N)
      LOGICAL L(3)
      INTEGER I(3)
      CHARACTER*12 S(8)
      CALL CLEAR(I, S)
      INQUIRE (N, EXIST=L(1), OPENED=L(2), NAMED=L(3), NUMBER=I(1),
     &  RECL=I(2), NEXTREC=I(3), NAME=S(1), ACCESS=S(2),
     &  SEQUENTIAL=S(3), DIRECT=S(4), FORM=S(5), FORMATTED=S(6),
     &  UNFORMATTED=S(7), BLANK=S(8))
      PRINT '(3L2, 3I3, 1X, 8A, 1H|)', L, I, S
      END

      SUBROUTINE BYFILE(NAME)
      LOGICAL L(3)
      INTEGER I(3)
      CHARACTER S(8)*12, NAME*(*)
      CALL CLEAR(I, S)
      INQUIRE (FILE=NAME, EXIST=L(1), OPENED=L(2), NAMED=L(3),
     &  NUMBER=I(1), RECL=I(2), NEXTREC=I(3), NAME=S(1), ACCESS=S(2),
     &  SEQUENTIAL=S(3), DIRECT=S(4), FORM=S(5), FORMATTED=S(6),
     &  UNFORMATTED=S(7), BLANK=S(8))
      PRINT '(3L2, 3I3, 1X, 8A, 1H|)', L, I, S
      END

      SUBROUTINE CLEAR(I, S)
      INTEGER I(3)
      CHARACTER*12 S(8)
      DO 10 K = 1, 8
   10 S(K) = '?'
      I(2) = -9
      I(3) = -9
      END
