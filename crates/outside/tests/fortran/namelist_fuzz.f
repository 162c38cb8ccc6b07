C     Random NAMELIST input ends with a known IOSTAT, and changes
C     nothing beside the members.
      PROGRAM FUZZ
      PARAMETER (NPARTS = 24)
      CHARACTER PARTS(NPARTS)*8, TEXT(2)*48, S(2)*3, S1*4, S2*4
      INTEGER SEEN(5), CODES(5)
      LOGICAL L
      COMPLEX C
      COMMON /NUMS/ I1, M(2,2), I2, L, I3, C, I4
      COMMON /CHARS/ S1, S, S2
      NAMELIST /G/ M, L, C, S
      DATA CODES /0, -1, 112, 119, 125/, SEEN /5*0/
      DATA PARTS /'M=', 'M(', 'M(2,2)=', 'L=', 'C=', 'S=', 'S(2)(',
     &  ')=', '(', ')', ',', ':', '1', '3', '-1', '99999999', '2*',
     &  'T', '''', '''abcd''', '/', '$', '!', '(1,2)'/
      S1 = 'left'
      S2 = 'rite'
      DO 30 N = 1, 1500
        TEXT(1) = '&G'
        TEXT(2) = ' '
        DO 10 K = 1, 2
          NEXT = 4
          DO 10 J = 1, 5
            IP = 1 + MOD(IRAND(0), NPARTS)
            TEXT(K)(NEXT:) = PARTS(IP)
   10   NEXT = NEXT + LNBLNK(PARTS(IP)) + MOD(IRAND(0), 2)
        READ (TEXT, G, IOSTAT=IOS)
        DO 20 K = 1, 5
   20   IF (IOS .EQ. CODES(K)) SEEN(K) = SEEN(K) + 1
   30 CONTINUE
      PRINT *, SEEN(1) + SEEN(2) + SEEN(3) + SEEN(4) + SEEN(5),
     &  (SEEN(K) .GT. 0, K = 1, 5), I1, I2, I3, I4, S1, S2
      END
