C     Heat flow in a plate by Jacobi sweeps of a nine-point stencil,
C     then a small orbit problem by Runge-Kutta steps.
      PROGRAM PLATE
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      PARAMETER (M=12)
      COMMON /GRID/ U(M,M), V(M,M), N
      CHARACTER*24 TITLE
      DIMENSION Y(4)
      READ (5,900) TITLE, N, NSWEEP, OMEGA
      READ (5,*) NSTEP, H, Y
      WRITE (6,910) TITLE, N, N, OMEGA
      CALL SETUP
      DO 10 K = 1, NSWEEP
         CALL SWEEP(OMEGA, RESID)
         IF (MOD(K,4) .EQ. 0) WRITE (6,920) K, RESID
   10 CONTINUE
      WRITE (6,930) (U(I,N/2), I = 1, N)
      E0 = ENERGY(Y)
      DO 20 K = 1, NSTEP
         CALL STEP(Y, H)
   20 CONTINUE
      WRITE (6,940) Y, E0, ENERGY(Y) - E0
      STOP
  900 FORMAT (A24/2I5,F10.3)
  910 FORMAT (1X,A/6H GRID ,I2,' BY ',I2,', OMEGA =',F6.3)
  920 FORMAT (' SWEEP',I4,'  RESIDUAL',1PD13.5)
  930 FORMAT (' MIDDLE ROW'/(1X,5F11.5))
  940 FORMAT (' ORBIT',4F11.6/' ENERGY',G14.6,' DRIFT',1PE10.2)
      END

      BLOCK DATA
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      COMMON /COEF/ SIDE, CORNER, COND, EDGE(4)
      COMMON /BODY/ GM
      DATA SIDE, CORNER, COND /0.2D0, 0.05D0, 1.0D-3/
      DATA EDGE /100.0D0, 2*20.0D0, 0.0D0/, GM /1.0D0/
      END

      SUBROUTINE SETUP
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      PARAMETER (M=12)
      COMMON /GRID/ U(M,M), V(M,M), N
      COMMON /COEF/ SIDE, CORNER, COND, EDGE(4)
      DO 10 J = 1, N
      DO 10 I = 1, N
   10 U(I,J) = 0.0D0
      DO 20 I = 1, N
         U(1,I) = EDGE(1)
         U(I,1) = EDGE(2)
         U(I,N) = EDGE(3)
         U(N,I) = EDGE(4)
   20 CONTINUE
      END

C     All nine neighbours stay live across the update.
      SUBROUTINE SWEEP(OMEGA, RESID)
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      PARAMETER (M=12)
      COMMON /GRID/ U(M,M), V(M,M), N
      COMMON /COEF/ SIDE, CORNER, COND
      RESID = 0.0D0
      DO 10 J = 2, N-1
      DO 10 I = 2, N-1
         C = U(I,J)
         UN = U(I,J+1)
         US = U(I,J-1)
         UE = U(I+1,J)
         UW = U(I-1,J)
         UNE = U(I+1,J+1)
         UNW = U(I-1,J+1)
         USE = U(I+1,J-1)
         USW = U(I-1,J-1)
         GX = (UNE + 4*UE + USE - UNW - 4*UW - USW) / 12
         GY = (UNE + 4*UN + UNW - USE - 4*US - USW) / 12
         AVG = SIDE*(UN + US + UE + UW) + CORNER*(UNE + UNW + USE + USW)
         R = AVG - C + COND*(GX**2 + GY**2) / (4 + 4*COND*C)
         V(I,J) = C + OMEGA*R
         RESID = DMAX1(RESID, DABS(R))
   10 CONTINUE
      DO 20 J = 2, N-1
      DO 20 I = 2, N-1
   20 U(I,J) = V(I,J)
      END

      SUBROUTINE STEP(Y, H)
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      COMMON /BODY/ GM
      DIMENSION Y(4)
      PULL(P,Q) = -GM*P / DSQRT(P*P + Q*Q)**3
      AX1 = PULL(Y(1), Y(2))
      AY1 = PULL(Y(2), Y(1))
      X2 = Y(1) + H*Y(3)/2 + H*H*AX1/8
      Y2 = Y(2) + H*Y(4)/2 + H*H*AY1/8
      AX2 = PULL(X2, Y2)
      AY2 = PULL(Y2, X2)
      X3 = Y(1) + H*Y(3) + H*H*AX2/2
      Y3 = Y(2) + H*Y(4) + H*H*AY2/2
      Y(1) = Y(1) + H*Y(3) + H*H*(AX1 + 2*AX2)/6
      Y(2) = Y(2) + H*Y(4) + H*H*(AY1 + 2*AY2)/6
      Y(3) = Y(3) + H*(AX1 + 4*AX2 + PULL(X3, Y3))/6
      Y(4) = Y(4) + H*(AY1 + 4*AY2 + PULL(Y3, X3))/6
      END

      DOUBLE PRECISION FUNCTION ENERGY(Y)
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      COMMON /BODY/ GM
      DIMENSION Y(4)
      ENERGY = (Y(3)**2 + Y(4)**2)/2 - GM/DSQRT(Y(1)**2 + Y(2)**2)
      END
