C     Solves Poisson's equation on an N by N grid, by Gauss-Seidel.
      PROGRAM SOLVER
      INCLUDE 'grid.inc'
      DOUBLE PRECISION ERROR
      READ (*, *) N, NSWEEP
      IF (N .GT. MOST) STOP 'The grid is too large'
      CALL RHS
      DO 10 I = 1, NSWEEP
         CALL RELAX
   10 CONTINUE
      WRITE (*, '(A, F12.6)') 'Residual', ERROR()
      END
