      SUBROUTINE RHS
      INCLUDE 'grid.inc'
      DO 20 J = 1, N
         DO 10 I = 1, N
            U(I, J) = 0
            F(I, J) = DBLE(I * (N - I) + J * (N - J)) / N**2
   10    CONTINUE
   20 CONTINUE
      END
