C     Files: positioning, reopening and unformatted records.
      PROGRAM FILES
      DOUBLE PRECISION A(5), B(5)
      CHARACTER S*6, NAME*20
      DATA A /1D0, 2D0, 3D0, 4D0, 5D0/, NAME /'written.tmp'/
      OPEN (10, FILE=NAME, STATUS='NEW')
      WRITE (10,'(I3)') 1, 2, 3, 4
      BACKSPACE 10
      READ (10,*) I
      CLOSE (10)
      OPEN (11, FILE='written.tmp', STATUS='OLD', BLANK='ZERO')
      READ (11,'(I3)') J, K
      PRINT *, 'reopened', I, J, K
      ENDFILE 11
      REWIND 11
      N = 0
   10 READ (11,*,END=20) I
      N = N + 1
      GO TO 10
   20 BACKSPACE 11
      WRITE (11,'(A)') ' 9 '
      BACKSPACE 11
      READ (11,'(I3)') I
      PRINT *, 'cut to', N, ' then appended', I
      CLOSE (11, STATUS='DELETE')
      OPEN (11, FILE=NAME, STATUS='OLD', IOSTAT=IOS)
      PRINT *, 'deleted', IOS
      OPEN (12, STATUS='SCRATCH', FORM='UNFORMATTED')
      WRITE (12) 5, A
      WRITE (12)
      WRITE (12) 'record', .5
      REWIND 12
      READ (12) N, (B(I), I = N, 2, -1)
      READ (12)
      READ (12) S
      BACKSPACE 12
      READ (12) S, X
      PRINT *, (B(I), I = 2, 5), S, X
      READ (12,IOSTAT=IOS) I
      PRINT *, 'end of file', IOS
      REWIND 12
      READ (12,IOSTAT=IOS) N, B, X
      PRINT *, 'short record', IOS
      CLOSE (12)
      WRITE (13) A
      REWIND 13
      READ (13) B
      PRINT *, 'never opened', B
      WRITE (0,*) 'not on stdout'
      CALL FLUSH(6)
      CALL EXIT
      PRINT *, 'missed the exit'
      END
