C     Files that outlast the run. OLD.TXT and GONE.TXT are on the host.
      PROGRAM SAVED
      CHARACTER LONG*300, WORD*5
      OPEN (8, FILE='old.txt', ACCESS='APPEND')
      WRITE (8,'(A)') 'third'
      OPEN (9, FILE='./old.txt', STATUS='OLD')
      READ (9,'(//A)') WORD
      OPEN (9, FILE='gone.txt')
      CLOSE (9, STATUS='DELETE')
      OPEN (9, FILE='old.txt', STATUS='NEW', IOSTAT=NEW)
      OPEN (9, FILE='none/x', IOSTAT=NONE)
      READ (14,*,IOSTAT=MISSED) I
      OPEN (10, STATUS='SCRATCH')
      WRITE (10,*) 'nowhere'
      LONG = 'long'
      LONG(300:) = '!'
      WRITE (11,'(A)') 'first', LONG, 'third'
      BACKSPACE 11
      BACKSPACE 11
      LONG = ' '
      READ (11,'(A)') LONG
      BACKSPACE 11
      WRITE (11,'(2A)') LONG(1:4), LONG(300:)
      WRITE (12) 'ab'
      OPEN (13, FILE='empty.txt', STATUS='REPLACE')
      OPEN (6, FILE='printed.txt')
      PRINT '(A)', 'redirected'
      CLOSE (6)
      OPEN (15, FILE='/dev/stdout')
      WRITE (15,'(A)') 'device'
      PRINT '(A,3I3)', WORD, NEW, NONE, MISSED
      STOP
      END
