      SUBROUTINE RELAX
      INCLUDE 'grid.inc'
      DO 20 J = 2, N - 1
         DO 10 I = 2, N - 1
            U(I, J) = (U(I-1, J) + U(I+1, J) + U(I, J-1) + U(I, J+1)
     &                 + F(I, J)) / 4
   10    CONTINUE
   20 CONTINUE
      END

      DOUBLE PRECISION FUNCTION ERROR()
      INCLUDE 'grid.inc'
      ERROR = 0
      DO 20 J = 2, N - 1
         DO 10 I = 2, N - 1
            ERROR = MAX(ERROR, ABS(U(I-1, J) + U(I+1, J) + U(I, J-1)
     &                  + U(I, J+1) + F(I, J) - 4 * U(I, J)))
   10    CONTINUE
   20 CONTINUE
      END
