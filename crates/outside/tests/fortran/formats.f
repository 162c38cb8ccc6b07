C     Edit descriptors and format control, on output and on input.
      PROGRAM FORMS
      DOUBLE PRECISION V(9), D
      CHARACTER LINE*24, PAGE(3)*6, FMT*20, S*4
      LOGICAL P, Q
      DATA V /0D0, 1D0, -1.5D0, .099D0, -4D-4, 999.96D0, 123456.789D0,
     &   1D100, -2.5D-101/
      DO 10 I = 1, 9
   10 PRINT 900, (V(I), J = 1, 6)
      DO 20 I = 1, 9
   20 PRINT 910, (V(I), J = 1, 5)
      PRINT '(I4,I4.3,I3.0,I2,SP,I4,F5.1,SS,I2,S,I2)',
     &   -12, -7, 0, 100, 5, 1., 6, 7
      PRINT '(Z4,Z6.4,O5,2L3,A5,A2,A)', 255, 171, 8, .TRUE., .FALSE.,
     &   'ab', 'cde', 'f'
      PRINT '(A,T12,A,TL4,A,TR1,A,T2,A,5X)', 'abc', 'd', 'e', 'f', 'g'
      PRINT '(A,$)', 'one '
      PRINT '(4Hline,'' isn''''t two''//3(I2,:,'',''))', 1, 2
      PRINT 920, (I, I = 1, 15)
      FMT = '(1x, 2 (f 5.1))'
      PRINT FMT, (1.5,-2.5), 3.5
      READ (5,'(3I4,BZ,I4,BN,I4)') I, J, K, L, M
      PRINT *, I, J, K, L, M
      READ (5,'(F6.2,E8.1,D9.2,2P,F5.0,G6.0)') W, X, D, Y, Z
      PRINT '(5G14.6)', W, X, D, Y, Z
      READ (5,'(L3,L8,2X,A6,T1,A2/I5,I5)') P, Q, S, FMT, I, J
      PRINT *, P, Q, S, FMT, I, J
      READ (5,'(I3)',IOSTAT=IOS) I
      PRINT *, 'bad integer', IOS
      READ (5,'(I3)',END=30) I
      PRINT *, 'missed the end'
   30 WRITE (LINE,'(I5,F8.2,A)') 42, 3.14159, ' pi'
      READ (LINE,'(I5,F8.0)') I, X
      PRINT *, '[', LINE, ']', I, X
      WRITE (PAGE,'(2I3)') 1, 2, 3, 4, 5
      PRINT '(3(1H[,A,1H]))', PAGE
      WRITE (S,'(I9)',IOSTAT=IOS) 1
      PRINT *, 'overrun', IOS
  900 FORMAT (F9.3,F5.0,E11.3,D12.4,G12.4,E12.3E3)
  910 FORMAT (1P,E12.3,G12.4,F10.2,-2P,E12.4,3PE12.4)
  920 FORMAT (5H HEAD,I3,2(' <',I2,2(1X,I2),'>'))
      END
