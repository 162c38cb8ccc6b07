C     Numeric, complex and character intrinsics. Operands are variables,
C     so that f2c calls the runtime and folds nothing.
      PROGRAM INTRIN
      DOUBLE PRECISION D, E
      COMPLEX A, B
      DOUBLE COMPLEX Y, Z
      INTEGER*2 H
      REAL TIMES(2)
      CHARACTER S*8, T*3, U*12
      INTRINSIC SQRT, EXP, ALOG, ALOG10, SIN, COS, TAN, ASIN, ACOS, ATAN
      INTRINSIC SINH, COSH, TANH, ABS, DSQRT, DATAN2, DMOD, IABS
      DATA I, J, H, X, W, D, E /-17, 5, 3, -2.5, 0.75, 7.5D0, -2.0D0/
      DATA A, B /(3.,-4.), (-1.,.5)/, Y, Z /(1D0,2D0), (-3D0,.25D0)/
      PRINT *, I**J, J**I, (J-6)**I, H**H, ISIGN(J,I), IDIM(J,I)
      PRINT *, NINT(X), NINT(-X), IDNINT(D), MOD(I,J), SIGN(H,-H)
      PRINT *, ISHFT(I,-J), ISHFT(J,J), IBITS(I,2,J), ISHFTC(J,-1,J),
     &   IBSET(J,J), IBCLR(I,J), BTEST(I,J)
      PRINT 900, X**J, X**(-J), D**E, D**J, AINT(X), ANINT(X), DINT(D),
     &   DNINT(D), AMOD(X,W), SIGN(W,X), DSIGN(D,E), DIM(W,X),
     &   DDIM(E,D), DPROD(X,W), DLOG10(D), AMAX1(X,W), DMIN1(D,E)
      PRINT 900, AT(SQRT), AT(EXP), AT(ALOG), AT(ALOG10), AT(SIN),
     &   AT(COS), AT(TAN), AT(ASIN), AT(ACOS), AT(ATAN), AT(SINH),
     &   AT(COSH), AT(TANH), AT(ABS)
      CALL APPLY(DSQRT, DATAN2, DMOD, IABS)
      PRINT 900, A/B, B/A, A**J, A**(-J), A**B, CSQRT(A), CSQRT(B),
     &   CEXP(B), CLOG(A), CSIN(B), CCOS(B), CONJG(A), CABS(A), AIMAG(A)
      PRINT 900, Y/Z, Y**J, Y**Z, SQRT(Z), EXP(Y), LOG(Z), SIN(Y),
     &   COS(Y), DCONJG(Y), ABS(Z), DIMAG(Z)
      S = 'spill'
      T = 'wayward'
      U = S(1:5) // T // '!'
      PRINT *, '[', S, '][', T, '][', U, ']', LEN(U), INDEX(U,T),
     &   INDEX(T,U)
      U = T // U
      PRINT *, U, S .EQ. 'spill', S .LT. T, LGE(S,T), LGT(T,S),
     &   LLE(S,S), LLT(S,S)
      PAUSE 'goes on'
      CALL GETARG(9, T)
      PRINT *, IARGC(), T, ETIME(TIMES) .GE. 0
      STOP 'with status 0'
  900 FORMAT (1P,6E13.5)
      END

      FUNCTION AT(F)
      AT = F(0.3)
      END

      SUBROUTINE APPLY(F, G, H, K)
      DOUBLE PRECISION F, G, H
      EXTERNAL F, G, H, K
      PRINT *, F(2D0), G(1D0,-1D0), H(7.5D0,2D0), K(-3)
      END
