C     List-directed input and output.
      PROGRAM LISTS
      INTEGER K(8)
      INTEGER*2 H
      DOUBLE PRECISION D(4)
      COMPLEX C
      DOUBLE COMPLEX Z
      LOGICAL P(3)
      CHARACTER S(3)*10, LINE*30
      DATA K /8*-1/
      READ *, K
      PRINT *, K
      READ *, D, X, H
      PRINT *, D, X, H
      READ *, C, Z, P
      PRINT *, C, Z, P
      READ *, S
      PRINT *, S, '|'
      READ *
      READ (*,*,ERR=10) I
      PRINT *, 'missed the error'
   10 READ (*,*,IOSTAT=IOS) I, J
      PRINT *, 'end of file', I, IOS
      PRINT *
      PRINT *, 0., 1., -.5, .1D0, .099D0, 1D8, 1D9, 1D0/3, -1D-100
      PRINT *, (I*1000, I = 1, 20)
      PRINT *, (CMPLX(I,-I), I = 1, 12)
      PRINT *, ('twenty-six characters long', I = 1, 4)
      WRITE (LINE,*) 12, 2.5, .TRUE.
      READ (LINE,*) I, X, P(2)
      PRINT *, '[', LINE, ']', I, X, P(2)
      END
