/* Written by generate.py, which gives the method. Edit that, and run build.sh.
 *
 * g is the density, and g1 to g4 have that many indices moved. r is the potential's derivatives,
 * v and m are integrals over monomials, f is the density by monomial, and e and h by Hermite function.
 */
#include "fpppp.h"

void fpppp(const Block (*restrict gamma)[4], const Product *restrict bra,
           const Product *restrict ket, RealIn distance, RealIn radial, Partials *restrict out) {
    double g_ssss = gamma[0][0][0][0];
    double g_xsss = gamma[1][0][0][0];
    double g_ysss = gamma[2][0][0][0];
    double g_zsss = gamma[3][0][0][0];
    double as = bra->ratio[0];
    double ax = bra->offset[0][0];
    double ay = bra->offset[0][1];
    double az = bra->offset[0][2];
    double g1_ssss = as * g_ssss + ax * g_xsss + ay * g_ysss + az * g_zsss;
    double g_sxss = gamma[0][1][0][0];
    double g_xxss = gamma[1][1][0][0];
    double g_yxss = gamma[2][1][0][0];
    double g_zxss = gamma[3][1][0][0];
    double g1_sxss = as * g_sxss + ax * g_xxss + ay * g_yxss + az * g_zxss;
    double g_syss = gamma[0][2][0][0];
    double g_xyss = gamma[1][2][0][0];
    double g_yyss = gamma[2][2][0][0];
    double g_zyss = gamma[3][2][0][0];
    double g1_syss = as * g_syss + ax * g_xyss + ay * g_yyss + az * g_zyss;
    double g_szss = gamma[0][3][0][0];
    double g_xzss = gamma[1][3][0][0];
    double g_yzss = gamma[2][3][0][0];
    double g_zzss = gamma[3][3][0][0];
    double g1_szss = as * g_szss + ax * g_xzss + ay * g_yzss + az * g_zzss;
    double bs = bra->ratio[1];
    double bx = bra->offset[1][0];
    double by = bra->offset[1][1];
    double bz = bra->offset[1][2];
    double g2_ssss = bs * g1_ssss + bx * g1_sxss + by * g1_syss + bz * g1_szss;
    double g_ssxs = gamma[0][0][1][0];
    double g_xsxs = gamma[1][0][1][0];
    double g_ysxs = gamma[2][0][1][0];
    double g_zsxs = gamma[3][0][1][0];
    double g1_ssxs = as * g_ssxs + ax * g_xsxs + ay * g_ysxs + az * g_zsxs;
    double g_sxxs = gamma[0][1][1][0];
    double g_xxxs = gamma[1][1][1][0];
    double g_yxxs = gamma[2][1][1][0];
    double g_zxxs = gamma[3][1][1][0];
    double g1_sxxs = as * g_sxxs + ax * g_xxxs + ay * g_yxxs + az * g_zxxs;
    double g_syxs = gamma[0][2][1][0];
    double g_xyxs = gamma[1][2][1][0];
    double g_yyxs = gamma[2][2][1][0];
    double g_zyxs = gamma[3][2][1][0];
    double g1_syxs = as * g_syxs + ax * g_xyxs + ay * g_yyxs + az * g_zyxs;
    double g_szxs = gamma[0][3][1][0];
    double g_xzxs = gamma[1][3][1][0];
    double g_yzxs = gamma[2][3][1][0];
    double g_zzxs = gamma[3][3][1][0];
    double g1_szxs = as * g_szxs + ax * g_xzxs + ay * g_yzxs + az * g_zzxs;
    double g2_ssxs = bs * g1_ssxs + bx * g1_sxxs + by * g1_syxs + bz * g1_szxs;
    double g_ssys = gamma[0][0][2][0];
    double g_xsys = gamma[1][0][2][0];
    double g_ysys = gamma[2][0][2][0];
    double g_zsys = gamma[3][0][2][0];
    double g1_ssys = as * g_ssys + ax * g_xsys + ay * g_ysys + az * g_zsys;
    double g_sxys = gamma[0][1][2][0];
    double g_xxys = gamma[1][1][2][0];
    double g_yxys = gamma[2][1][2][0];
    double g_zxys = gamma[3][1][2][0];
    double g1_sxys = as * g_sxys + ax * g_xxys + ay * g_yxys + az * g_zxys;
    double g_syys = gamma[0][2][2][0];
    double g_xyys = gamma[1][2][2][0];
    double g_yyys = gamma[2][2][2][0];
    double g_zyys = gamma[3][2][2][0];
    double g1_syys = as * g_syys + ax * g_xyys + ay * g_yyys + az * g_zyys;
    double g_szys = gamma[0][3][2][0];
    double g_xzys = gamma[1][3][2][0];
    double g_yzys = gamma[2][3][2][0];
    double g_zzys = gamma[3][3][2][0];
    double g1_szys = as * g_szys + ax * g_xzys + ay * g_yzys + az * g_zzys;
    double g2_ssys = bs * g1_ssys + bx * g1_sxys + by * g1_syys + bz * g1_szys;
    double g_sszs = gamma[0][0][3][0];
    double g_xszs = gamma[1][0][3][0];
    double g_yszs = gamma[2][0][3][0];
    double g_zszs = gamma[3][0][3][0];
    double g1_sszs = as * g_sszs + ax * g_xszs + ay * g_yszs + az * g_zszs;
    double g_sxzs = gamma[0][1][3][0];
    double g_xxzs = gamma[1][1][3][0];
    double g_yxzs = gamma[2][1][3][0];
    double g_zxzs = gamma[3][1][3][0];
    double g1_sxzs = as * g_sxzs + ax * g_xxzs + ay * g_yxzs + az * g_zxzs;
    double g_syzs = gamma[0][2][3][0];
    double g_xyzs = gamma[1][2][3][0];
    double g_yyzs = gamma[2][2][3][0];
    double g_zyzs = gamma[3][2][3][0];
    double g1_syzs = as * g_syzs + ax * g_xyzs + ay * g_yyzs + az * g_zyzs;
    double g_szzs = gamma[0][3][3][0];
    double g_xzzs = gamma[1][3][3][0];
    double g_yzzs = gamma[2][3][3][0];
    double g_zzzs = gamma[3][3][3][0];
    double g1_szzs = as * g_szzs + ax * g_xzzs + ay * g_yzzs + az * g_zzzs;
    double g2_sszs = bs * g1_sszs + bx * g1_sxzs + by * g1_syzs + bz * g1_szzs;
    double cs = ket->ratio[0];
    double cx = ket->offset[0][0];
    double cy = ket->offset[0][1];
    double cz = ket->offset[0][2];
    double g3_ssss = cs * g2_ssss + cx * g2_ssxs + cy * g2_ssys + cz * g2_sszs;
    double g_sssx = gamma[0][0][0][1];
    double g_xssx = gamma[1][0][0][1];
    double g_yssx = gamma[2][0][0][1];
    double g_zssx = gamma[3][0][0][1];
    double g1_sssx = as * g_sssx + ax * g_xssx + ay * g_yssx + az * g_zssx;
    double g_sxsx = gamma[0][1][0][1];
    double g_xxsx = gamma[1][1][0][1];
    double g_yxsx = gamma[2][1][0][1];
    double g_zxsx = gamma[3][1][0][1];
    double g1_sxsx = as * g_sxsx + ax * g_xxsx + ay * g_yxsx + az * g_zxsx;
    double g_sysx = gamma[0][2][0][1];
    double g_xysx = gamma[1][2][0][1];
    double g_yysx = gamma[2][2][0][1];
    double g_zysx = gamma[3][2][0][1];
    double g1_sysx = as * g_sysx + ax * g_xysx + ay * g_yysx + az * g_zysx;
    double g_szsx = gamma[0][3][0][1];
    double g_xzsx = gamma[1][3][0][1];
    double g_yzsx = gamma[2][3][0][1];
    double g_zzsx = gamma[3][3][0][1];
    double g1_szsx = as * g_szsx + ax * g_xzsx + ay * g_yzsx + az * g_zzsx;
    double g2_sssx = bs * g1_sssx + bx * g1_sxsx + by * g1_sysx + bz * g1_szsx;
    double g_ssxx = gamma[0][0][1][1];
    double g_xsxx = gamma[1][0][1][1];
    double g_ysxx = gamma[2][0][1][1];
    double g_zsxx = gamma[3][0][1][1];
    double g1_ssxx = as * g_ssxx + ax * g_xsxx + ay * g_ysxx + az * g_zsxx;
    double g_sxxx = gamma[0][1][1][1];
    double g_xxxx = gamma[1][1][1][1];
    double g_yxxx = gamma[2][1][1][1];
    double g_zxxx = gamma[3][1][1][1];
    double g1_sxxx = as * g_sxxx + ax * g_xxxx + ay * g_yxxx + az * g_zxxx;
    double g_syxx = gamma[0][2][1][1];
    double g_xyxx = gamma[1][2][1][1];
    double g_yyxx = gamma[2][2][1][1];
    double g_zyxx = gamma[3][2][1][1];
    double g1_syxx = as * g_syxx + ax * g_xyxx + ay * g_yyxx + az * g_zyxx;
    double g_szxx = gamma[0][3][1][1];
    double g_xzxx = gamma[1][3][1][1];
    double g_yzxx = gamma[2][3][1][1];
    double g_zzxx = gamma[3][3][1][1];
    double g1_szxx = as * g_szxx + ax * g_xzxx + ay * g_yzxx + az * g_zzxx;
    double g2_ssxx = bs * g1_ssxx + bx * g1_sxxx + by * g1_syxx + bz * g1_szxx;
    double g_ssyx = gamma[0][0][2][1];
    double g_xsyx = gamma[1][0][2][1];
    double g_ysyx = gamma[2][0][2][1];
    double g_zsyx = gamma[3][0][2][1];
    double g1_ssyx = as * g_ssyx + ax * g_xsyx + ay * g_ysyx + az * g_zsyx;
    double g_sxyx = gamma[0][1][2][1];
    double g_xxyx = gamma[1][1][2][1];
    double g_yxyx = gamma[2][1][2][1];
    double g_zxyx = gamma[3][1][2][1];
    double g1_sxyx = as * g_sxyx + ax * g_xxyx + ay * g_yxyx + az * g_zxyx;
    double g_syyx = gamma[0][2][2][1];
    double g_xyyx = gamma[1][2][2][1];
    double g_yyyx = gamma[2][2][2][1];
    double g_zyyx = gamma[3][2][2][1];
    double g1_syyx = as * g_syyx + ax * g_xyyx + ay * g_yyyx + az * g_zyyx;
    double g_szyx = gamma[0][3][2][1];
    double g_xzyx = gamma[1][3][2][1];
    double g_yzyx = gamma[2][3][2][1];
    double g_zzyx = gamma[3][3][2][1];
    double g1_szyx = as * g_szyx + ax * g_xzyx + ay * g_yzyx + az * g_zzyx;
    double g2_ssyx = bs * g1_ssyx + bx * g1_sxyx + by * g1_syyx + bz * g1_szyx;
    double g_sszx = gamma[0][0][3][1];
    double g_xszx = gamma[1][0][3][1];
    double g_yszx = gamma[2][0][3][1];
    double g_zszx = gamma[3][0][3][1];
    double g1_sszx = as * g_sszx + ax * g_xszx + ay * g_yszx + az * g_zszx;
    double g_sxzx = gamma[0][1][3][1];
    double g_xxzx = gamma[1][1][3][1];
    double g_yxzx = gamma[2][1][3][1];
    double g_zxzx = gamma[3][1][3][1];
    double g1_sxzx = as * g_sxzx + ax * g_xxzx + ay * g_yxzx + az * g_zxzx;
    double g_syzx = gamma[0][2][3][1];
    double g_xyzx = gamma[1][2][3][1];
    double g_yyzx = gamma[2][2][3][1];
    double g_zyzx = gamma[3][2][3][1];
    double g1_syzx = as * g_syzx + ax * g_xyzx + ay * g_yyzx + az * g_zyzx;
    double g_szzx = gamma[0][3][3][1];
    double g_xzzx = gamma[1][3][3][1];
    double g_yzzx = gamma[2][3][3][1];
    double g_zzzx = gamma[3][3][3][1];
    double g1_szzx = as * g_szzx + ax * g_xzzx + ay * g_yzzx + az * g_zzzx;
    double g2_sszx = bs * g1_sszx + bx * g1_sxzx + by * g1_syzx + bz * g1_szzx;
    double g3_sssx = cs * g2_sssx + cx * g2_ssxx + cy * g2_ssyx + cz * g2_sszx;
    double g_sssy = gamma[0][0][0][2];
    double g_xssy = gamma[1][0][0][2];
    double g_yssy = gamma[2][0][0][2];
    double g_zssy = gamma[3][0][0][2];
    double g1_sssy = as * g_sssy + ax * g_xssy + ay * g_yssy + az * g_zssy;
    double g_sxsy = gamma[0][1][0][2];
    double g_xxsy = gamma[1][1][0][2];
    double g_yxsy = gamma[2][1][0][2];
    double g_zxsy = gamma[3][1][0][2];
    double g1_sxsy = as * g_sxsy + ax * g_xxsy + ay * g_yxsy + az * g_zxsy;
    double g_sysy = gamma[0][2][0][2];
    double g_xysy = gamma[1][2][0][2];
    double g_yysy = gamma[2][2][0][2];
    double g_zysy = gamma[3][2][0][2];
    double g1_sysy = as * g_sysy + ax * g_xysy + ay * g_yysy + az * g_zysy;
    double g_szsy = gamma[0][3][0][2];
    double g_xzsy = gamma[1][3][0][2];
    double g_yzsy = gamma[2][3][0][2];
    double g_zzsy = gamma[3][3][0][2];
    double g1_szsy = as * g_szsy + ax * g_xzsy + ay * g_yzsy + az * g_zzsy;
    double g2_sssy = bs * g1_sssy + bx * g1_sxsy + by * g1_sysy + bz * g1_szsy;
    double g_ssxy = gamma[0][0][1][2];
    double g_xsxy = gamma[1][0][1][2];
    double g_ysxy = gamma[2][0][1][2];
    double g_zsxy = gamma[3][0][1][2];
    double g1_ssxy = as * g_ssxy + ax * g_xsxy + ay * g_ysxy + az * g_zsxy;
    double g_sxxy = gamma[0][1][1][2];
    double g_xxxy = gamma[1][1][1][2];
    double g_yxxy = gamma[2][1][1][2];
    double g_zxxy = gamma[3][1][1][2];
    double g1_sxxy = as * g_sxxy + ax * g_xxxy + ay * g_yxxy + az * g_zxxy;
    double g_syxy = gamma[0][2][1][2];
    double g_xyxy = gamma[1][2][1][2];
    double g_yyxy = gamma[2][2][1][2];
    double g_zyxy = gamma[3][2][1][2];
    double g1_syxy = as * g_syxy + ax * g_xyxy + ay * g_yyxy + az * g_zyxy;
    double g_szxy = gamma[0][3][1][2];
    double g_xzxy = gamma[1][3][1][2];
    double g_yzxy = gamma[2][3][1][2];
    double g_zzxy = gamma[3][3][1][2];
    double g1_szxy = as * g_szxy + ax * g_xzxy + ay * g_yzxy + az * g_zzxy;
    double g2_ssxy = bs * g1_ssxy + bx * g1_sxxy + by * g1_syxy + bz * g1_szxy;
    double g_ssyy = gamma[0][0][2][2];
    double g_xsyy = gamma[1][0][2][2];
    double g_ysyy = gamma[2][0][2][2];
    double g_zsyy = gamma[3][0][2][2];
    double g1_ssyy = as * g_ssyy + ax * g_xsyy + ay * g_ysyy + az * g_zsyy;
    double g_sxyy = gamma[0][1][2][2];
    double g_xxyy = gamma[1][1][2][2];
    double g_yxyy = gamma[2][1][2][2];
    double g_zxyy = gamma[3][1][2][2];
    double g1_sxyy = as * g_sxyy + ax * g_xxyy + ay * g_yxyy + az * g_zxyy;
    double g_syyy = gamma[0][2][2][2];
    double g_xyyy = gamma[1][2][2][2];
    double g_yyyy = gamma[2][2][2][2];
    double g_zyyy = gamma[3][2][2][2];
    double g1_syyy = as * g_syyy + ax * g_xyyy + ay * g_yyyy + az * g_zyyy;
    double g_szyy = gamma[0][3][2][2];
    double g_xzyy = gamma[1][3][2][2];
    double g_yzyy = gamma[2][3][2][2];
    double g_zzyy = gamma[3][3][2][2];
    double g1_szyy = as * g_szyy + ax * g_xzyy + ay * g_yzyy + az * g_zzyy;
    double g2_ssyy = bs * g1_ssyy + bx * g1_sxyy + by * g1_syyy + bz * g1_szyy;
    double g_sszy = gamma[0][0][3][2];
    double g_xszy = gamma[1][0][3][2];
    double g_yszy = gamma[2][0][3][2];
    double g_zszy = gamma[3][0][3][2];
    double g1_sszy = as * g_sszy + ax * g_xszy + ay * g_yszy + az * g_zszy;
    double g_sxzy = gamma[0][1][3][2];
    double g_xxzy = gamma[1][1][3][2];
    double g_yxzy = gamma[2][1][3][2];
    double g_zxzy = gamma[3][1][3][2];
    double g1_sxzy = as * g_sxzy + ax * g_xxzy + ay * g_yxzy + az * g_zxzy;
    double g_syzy = gamma[0][2][3][2];
    double g_xyzy = gamma[1][2][3][2];
    double g_yyzy = gamma[2][2][3][2];
    double g_zyzy = gamma[3][2][3][2];
    double g1_syzy = as * g_syzy + ax * g_xyzy + ay * g_yyzy + az * g_zyzy;
    double g_szzy = gamma[0][3][3][2];
    double g_xzzy = gamma[1][3][3][2];
    double g_yzzy = gamma[2][3][3][2];
    double g_zzzy = gamma[3][3][3][2];
    double g1_szzy = as * g_szzy + ax * g_xzzy + ay * g_yzzy + az * g_zzzy;
    double g2_sszy = bs * g1_sszy + bx * g1_sxzy + by * g1_syzy + bz * g1_szzy;
    double g3_sssy = cs * g2_sssy + cx * g2_ssxy + cy * g2_ssyy + cz * g2_sszy;
    double g_sssz = gamma[0][0][0][3];
    double g_xssz = gamma[1][0][0][3];
    double g_yssz = gamma[2][0][0][3];
    double g_zssz = gamma[3][0][0][3];
    double g1_sssz = as * g_sssz + ax * g_xssz + ay * g_yssz + az * g_zssz;
    double g_sxsz = gamma[0][1][0][3];
    double g_xxsz = gamma[1][1][0][3];
    double g_yxsz = gamma[2][1][0][3];
    double g_zxsz = gamma[3][1][0][3];
    double g1_sxsz = as * g_sxsz + ax * g_xxsz + ay * g_yxsz + az * g_zxsz;
    double g_sysz = gamma[0][2][0][3];
    double g_xysz = gamma[1][2][0][3];
    double g_yysz = gamma[2][2][0][3];
    double g_zysz = gamma[3][2][0][3];
    double g1_sysz = as * g_sysz + ax * g_xysz + ay * g_yysz + az * g_zysz;
    double g_szsz = gamma[0][3][0][3];
    double g_xzsz = gamma[1][3][0][3];
    double g_yzsz = gamma[2][3][0][3];
    double g_zzsz = gamma[3][3][0][3];
    double g1_szsz = as * g_szsz + ax * g_xzsz + ay * g_yzsz + az * g_zzsz;
    double g2_sssz = bs * g1_sssz + bx * g1_sxsz + by * g1_sysz + bz * g1_szsz;
    double g_ssxz = gamma[0][0][1][3];
    double g_xsxz = gamma[1][0][1][3];
    double g_ysxz = gamma[2][0][1][3];
    double g_zsxz = gamma[3][0][1][3];
    double g1_ssxz = as * g_ssxz + ax * g_xsxz + ay * g_ysxz + az * g_zsxz;
    double g_sxxz = gamma[0][1][1][3];
    double g_xxxz = gamma[1][1][1][3];
    double g_yxxz = gamma[2][1][1][3];
    double g_zxxz = gamma[3][1][1][3];
    double g1_sxxz = as * g_sxxz + ax * g_xxxz + ay * g_yxxz + az * g_zxxz;
    double g_syxz = gamma[0][2][1][3];
    double g_xyxz = gamma[1][2][1][3];
    double g_yyxz = gamma[2][2][1][3];
    double g_zyxz = gamma[3][2][1][3];
    double g1_syxz = as * g_syxz + ax * g_xyxz + ay * g_yyxz + az * g_zyxz;
    double g_szxz = gamma[0][3][1][3];
    double g_xzxz = gamma[1][3][1][3];
    double g_yzxz = gamma[2][3][1][3];
    double g_zzxz = gamma[3][3][1][3];
    double g1_szxz = as * g_szxz + ax * g_xzxz + ay * g_yzxz + az * g_zzxz;
    double g2_ssxz = bs * g1_ssxz + bx * g1_sxxz + by * g1_syxz + bz * g1_szxz;
    double g_ssyz = gamma[0][0][2][3];
    double g_xsyz = gamma[1][0][2][3];
    double g_ysyz = gamma[2][0][2][3];
    double g_zsyz = gamma[3][0][2][3];
    double g1_ssyz = as * g_ssyz + ax * g_xsyz + ay * g_ysyz + az * g_zsyz;
    double g_sxyz = gamma[0][1][2][3];
    double g_xxyz = gamma[1][1][2][3];
    double g_yxyz = gamma[2][1][2][3];
    double g_zxyz = gamma[3][1][2][3];
    double g1_sxyz = as * g_sxyz + ax * g_xxyz + ay * g_yxyz + az * g_zxyz;
    double g_syyz = gamma[0][2][2][3];
    double g_xyyz = gamma[1][2][2][3];
    double g_yyyz = gamma[2][2][2][3];
    double g_zyyz = gamma[3][2][2][3];
    double g1_syyz = as * g_syyz + ax * g_xyyz + ay * g_yyyz + az * g_zyyz;
    double g_szyz = gamma[0][3][2][3];
    double g_xzyz = gamma[1][3][2][3];
    double g_yzyz = gamma[2][3][2][3];
    double g_zzyz = gamma[3][3][2][3];
    double g1_szyz = as * g_szyz + ax * g_xzyz + ay * g_yzyz + az * g_zzyz;
    double g2_ssyz = bs * g1_ssyz + bx * g1_sxyz + by * g1_syyz + bz * g1_szyz;
    double g_sszz = gamma[0][0][3][3];
    double g_xszz = gamma[1][0][3][3];
    double g_yszz = gamma[2][0][3][3];
    double g_zszz = gamma[3][0][3][3];
    double g1_sszz = as * g_sszz + ax * g_xszz + ay * g_yszz + az * g_zszz;
    double g_sxzz = gamma[0][1][3][3];
    double g_xxzz = gamma[1][1][3][3];
    double g_yxzz = gamma[2][1][3][3];
    double g_zxzz = gamma[3][1][3][3];
    double g1_sxzz = as * g_sxzz + ax * g_xxzz + ay * g_yxzz + az * g_zxzz;
    double g_syzz = gamma[0][2][3][3];
    double g_xyzz = gamma[1][2][3][3];
    double g_yyzz = gamma[2][2][3][3];
    double g_zyzz = gamma[3][2][3][3];
    double g1_syzz = as * g_syzz + ax * g_xyzz + ay * g_yyzz + az * g_zyzz;
    double g_szzz = gamma[0][3][3][3];
    double g_xzzz = gamma[1][3][3][3];
    double g_yzzz = gamma[2][3][3][3];
    double g_zzzz = gamma[3][3][3][3];
    double g1_szzz = as * g_szzz + ax * g_xzzz + ay * g_yzzz + az * g_zzzz;
    double g2_sszz = bs * g1_sszz + bx * g1_sxzz + by * g1_syzz + bz * g1_szzz;
    double g3_sssz = cs * g2_sssz + cx * g2_ssxz + cy * g2_ssyz + cz * g2_sszz;
    double ds = ket->ratio[1];
    double dx = ket->offset[1][0];
    double dy = ket->offset[1][1];
    double dz = ket->offset[1][2];
    double g4_ssss = ds * g3_ssss + dx * g3_sssx + dy * g3_sssy + dz * g3_sssz;
    double g4_ssxs = ds * g2_ssxs + dx * g2_ssxx + dy * g2_ssxy + dz * g2_ssxz;
    double g4_ssys = ds * g2_ssys + dx * g2_ssyx + dy * g2_ssyy + dz * g2_ssyz;
    double g4_sszs = ds * g2_sszs + dx * g2_sszx + dy * g2_sszy + dz * g2_sszz;
    double g3_sxss = cs * g1_sxss + cx * g1_sxxs + cy * g1_sxys + cz * g1_sxzs;
    double g3_sxsx = cs * g1_sxsx + cx * g1_sxxx + cy * g1_sxyx + cz * g1_sxzx;
    double g3_sxsy = cs * g1_sxsy + cx * g1_sxxy + cy * g1_sxyy + cz * g1_sxzy;
    double g3_sxsz = cs * g1_sxsz + cx * g1_sxxz + cy * g1_sxyz + cz * g1_sxzz;
    double g4_sxss = ds * g3_sxss + dx * g3_sxsx + dy * g3_sxsy + dz * g3_sxsz;
    double g4_sxxs = ds * g1_sxxs + dx * g1_sxxx + dy * g1_sxxy + dz * g1_sxxz;
    double g4_sxys = ds * g1_sxys + dx * g1_sxyx + dy * g1_sxyy + dz * g1_sxyz;
    double g4_sxzs = ds * g1_sxzs + dx * g1_sxzx + dy * g1_sxzy + dz * g1_sxzz;
    double g3_syss = cs * g1_syss + cx * g1_syxs + cy * g1_syys + cz * g1_syzs;
    double g3_sysx = cs * g1_sysx + cx * g1_syxx + cy * g1_syyx + cz * g1_syzx;
    double g3_sysy = cs * g1_sysy + cx * g1_syxy + cy * g1_syyy + cz * g1_syzy;
    double g3_sysz = cs * g1_sysz + cx * g1_syxz + cy * g1_syyz + cz * g1_syzz;
    double g4_syss = ds * g3_syss + dx * g3_sysx + dy * g3_sysy + dz * g3_sysz;
    double g4_syxs = ds * g1_syxs + dx * g1_syxx + dy * g1_syxy + dz * g1_syxz;
    double g4_syys = ds * g1_syys + dx * g1_syyx + dy * g1_syyy + dz * g1_syyz;
    double g4_syzs = ds * g1_syzs + dx * g1_syzx + dy * g1_syzy + dz * g1_syzz;
    double g3_szss = cs * g1_szss + cx * g1_szxs + cy * g1_szys + cz * g1_szzs;
    double g3_szsx = cs * g1_szsx + cx * g1_szxx + cy * g1_szyx + cz * g1_szzx;
    double g3_szsy = cs * g1_szsy + cx * g1_szxy + cy * g1_szyy + cz * g1_szzy;
    double g3_szsz = cs * g1_szsz + cx * g1_szxz + cy * g1_szyz + cz * g1_szzz;
    double g4_szss = ds * g3_szss + dx * g3_szsx + dy * g3_szsy + dz * g3_szsz;
    double g4_szxs = ds * g1_szxs + dx * g1_szxx + dy * g1_szxy + dz * g1_szxz;
    double g4_szys = ds * g1_szys + dx * g1_szyx + dy * g1_szyy + dz * g1_szyz;
    double g4_szzs = ds * g1_szzs + dx * g1_szzx + dy * g1_szzy + dz * g1_szzz;
    double g2_xsss = bs * g_xsss + bx * g_xxss + by * g_xyss + bz * g_xzss;
    double g2_xsxs = bs * g_xsxs + bx * g_xxxs + by * g_xyxs + bz * g_xzxs;
    double g2_xsys = bs * g_xsys + bx * g_xxys + by * g_xyys + bz * g_xzys;
    double g2_xszs = bs * g_xszs + bx * g_xxzs + by * g_xyzs + bz * g_xzzs;
    double g3_xsss = cs * g2_xsss + cx * g2_xsxs + cy * g2_xsys + cz * g2_xszs;
    double g2_xssx = bs * g_xssx + bx * g_xxsx + by * g_xysx + bz * g_xzsx;
    double g2_xsxx = bs * g_xsxx + bx * g_xxxx + by * g_xyxx + bz * g_xzxx;
    double g2_xsyx = bs * g_xsyx + bx * g_xxyx + by * g_xyyx + bz * g_xzyx;
    double g2_xszx = bs * g_xszx + bx * g_xxzx + by * g_xyzx + bz * g_xzzx;
    double g3_xssx = cs * g2_xssx + cx * g2_xsxx + cy * g2_xsyx + cz * g2_xszx;
    double g2_xssy = bs * g_xssy + bx * g_xxsy + by * g_xysy + bz * g_xzsy;
    double g2_xsxy = bs * g_xsxy + bx * g_xxxy + by * g_xyxy + bz * g_xzxy;
    double g2_xsyy = bs * g_xsyy + bx * g_xxyy + by * g_xyyy + bz * g_xzyy;
    double g2_xszy = bs * g_xszy + bx * g_xxzy + by * g_xyzy + bz * g_xzzy;
    double g3_xssy = cs * g2_xssy + cx * g2_xsxy + cy * g2_xsyy + cz * g2_xszy;
    double g2_xssz = bs * g_xssz + bx * g_xxsz + by * g_xysz + bz * g_xzsz;
    double g2_xsxz = bs * g_xsxz + bx * g_xxxz + by * g_xyxz + bz * g_xzxz;
    double g2_xsyz = bs * g_xsyz + bx * g_xxyz + by * g_xyyz + bz * g_xzyz;
    double g2_xszz = bs * g_xszz + bx * g_xxzz + by * g_xyzz + bz * g_xzzz;
    double g3_xssz = cs * g2_xssz + cx * g2_xsxz + cy * g2_xsyz + cz * g2_xszz;
    double g4_xsss = ds * g3_xsss + dx * g3_xssx + dy * g3_xssy + dz * g3_xssz;
    double g4_xsxs = ds * g2_xsxs + dx * g2_xsxx + dy * g2_xsxy + dz * g2_xsxz;
    double g4_xsys = ds * g2_xsys + dx * g2_xsyx + dy * g2_xsyy + dz * g2_xsyz;
    double g4_xszs = ds * g2_xszs + dx * g2_xszx + dy * g2_xszy + dz * g2_xszz;
    double g3_xxss = cs * g_xxss + cx * g_xxxs + cy * g_xxys + cz * g_xxzs;
    double g3_xxsx = cs * g_xxsx + cx * g_xxxx + cy * g_xxyx + cz * g_xxzx;
    double g3_xxsy = cs * g_xxsy + cx * g_xxxy + cy * g_xxyy + cz * g_xxzy;
    double g3_xxsz = cs * g_xxsz + cx * g_xxxz + cy * g_xxyz + cz * g_xxzz;
    double g4_xxss = ds * g3_xxss + dx * g3_xxsx + dy * g3_xxsy + dz * g3_xxsz;
    double g4_xxxs = ds * g_xxxs + dx * g_xxxx + dy * g_xxxy + dz * g_xxxz;
    double g4_xxys = ds * g_xxys + dx * g_xxyx + dy * g_xxyy + dz * g_xxyz;
    double g4_xxzs = ds * g_xxzs + dx * g_xxzx + dy * g_xxzy + dz * g_xxzz;
    double g3_xyss = cs * g_xyss + cx * g_xyxs + cy * g_xyys + cz * g_xyzs;
    double g3_xysx = cs * g_xysx + cx * g_xyxx + cy * g_xyyx + cz * g_xyzx;
    double g3_xysy = cs * g_xysy + cx * g_xyxy + cy * g_xyyy + cz * g_xyzy;
    double g3_xysz = cs * g_xysz + cx * g_xyxz + cy * g_xyyz + cz * g_xyzz;
    double g4_xyss = ds * g3_xyss + dx * g3_xysx + dy * g3_xysy + dz * g3_xysz;
    double g4_xyxs = ds * g_xyxs + dx * g_xyxx + dy * g_xyxy + dz * g_xyxz;
    double g4_xyys = ds * g_xyys + dx * g_xyyx + dy * g_xyyy + dz * g_xyyz;
    double g4_xyzs = ds * g_xyzs + dx * g_xyzx + dy * g_xyzy + dz * g_xyzz;
    double g3_xzss = cs * g_xzss + cx * g_xzxs + cy * g_xzys + cz * g_xzzs;
    double g3_xzsx = cs * g_xzsx + cx * g_xzxx + cy * g_xzyx + cz * g_xzzx;
    double g3_xzsy = cs * g_xzsy + cx * g_xzxy + cy * g_xzyy + cz * g_xzzy;
    double g3_xzsz = cs * g_xzsz + cx * g_xzxz + cy * g_xzyz + cz * g_xzzz;
    double g4_xzss = ds * g3_xzss + dx * g3_xzsx + dy * g3_xzsy + dz * g3_xzsz;
    double g4_xzxs = ds * g_xzxs + dx * g_xzxx + dy * g_xzxy + dz * g_xzxz;
    double g4_xzys = ds * g_xzys + dx * g_xzyx + dy * g_xzyy + dz * g_xzyz;
    double g4_xzzs = ds * g_xzzs + dx * g_xzzx + dy * g_xzzy + dz * g_xzzz;
    double g2_ysss = bs * g_ysss + bx * g_yxss + by * g_yyss + bz * g_yzss;
    double g2_ysxs = bs * g_ysxs + bx * g_yxxs + by * g_yyxs + bz * g_yzxs;
    double g2_ysys = bs * g_ysys + bx * g_yxys + by * g_yyys + bz * g_yzys;
    double g2_yszs = bs * g_yszs + bx * g_yxzs + by * g_yyzs + bz * g_yzzs;
    double g3_ysss = cs * g2_ysss + cx * g2_ysxs + cy * g2_ysys + cz * g2_yszs;
    double g2_yssx = bs * g_yssx + bx * g_yxsx + by * g_yysx + bz * g_yzsx;
    double g2_ysxx = bs * g_ysxx + bx * g_yxxx + by * g_yyxx + bz * g_yzxx;
    double g2_ysyx = bs * g_ysyx + bx * g_yxyx + by * g_yyyx + bz * g_yzyx;
    double g2_yszx = bs * g_yszx + bx * g_yxzx + by * g_yyzx + bz * g_yzzx;
    double g3_yssx = cs * g2_yssx + cx * g2_ysxx + cy * g2_ysyx + cz * g2_yszx;
    double g2_yssy = bs * g_yssy + bx * g_yxsy + by * g_yysy + bz * g_yzsy;
    double g2_ysxy = bs * g_ysxy + bx * g_yxxy + by * g_yyxy + bz * g_yzxy;
    double g2_ysyy = bs * g_ysyy + bx * g_yxyy + by * g_yyyy + bz * g_yzyy;
    double g2_yszy = bs * g_yszy + bx * g_yxzy + by * g_yyzy + bz * g_yzzy;
    double g3_yssy = cs * g2_yssy + cx * g2_ysxy + cy * g2_ysyy + cz * g2_yszy;
    double g2_yssz = bs * g_yssz + bx * g_yxsz + by * g_yysz + bz * g_yzsz;
    double g2_ysxz = bs * g_ysxz + bx * g_yxxz + by * g_yyxz + bz * g_yzxz;
    double g2_ysyz = bs * g_ysyz + bx * g_yxyz + by * g_yyyz + bz * g_yzyz;
    double g2_yszz = bs * g_yszz + bx * g_yxzz + by * g_yyzz + bz * g_yzzz;
    double g3_yssz = cs * g2_yssz + cx * g2_ysxz + cy * g2_ysyz + cz * g2_yszz;
    double g4_ysss = ds * g3_ysss + dx * g3_yssx + dy * g3_yssy + dz * g3_yssz;
    double g4_ysxs = ds * g2_ysxs + dx * g2_ysxx + dy * g2_ysxy + dz * g2_ysxz;
    double g4_ysys = ds * g2_ysys + dx * g2_ysyx + dy * g2_ysyy + dz * g2_ysyz;
    double g4_yszs = ds * g2_yszs + dx * g2_yszx + dy * g2_yszy + dz * g2_yszz;
    double g3_yxss = cs * g_yxss + cx * g_yxxs + cy * g_yxys + cz * g_yxzs;
    double g3_yxsx = cs * g_yxsx + cx * g_yxxx + cy * g_yxyx + cz * g_yxzx;
    double g3_yxsy = cs * g_yxsy + cx * g_yxxy + cy * g_yxyy + cz * g_yxzy;
    double g3_yxsz = cs * g_yxsz + cx * g_yxxz + cy * g_yxyz + cz * g_yxzz;
    double g4_yxss = ds * g3_yxss + dx * g3_yxsx + dy * g3_yxsy + dz * g3_yxsz;
    double g4_yxxs = ds * g_yxxs + dx * g_yxxx + dy * g_yxxy + dz * g_yxxz;
    double g4_yxys = ds * g_yxys + dx * g_yxyx + dy * g_yxyy + dz * g_yxyz;
    double g4_yxzs = ds * g_yxzs + dx * g_yxzx + dy * g_yxzy + dz * g_yxzz;
    double g3_yyss = cs * g_yyss + cx * g_yyxs + cy * g_yyys + cz * g_yyzs;
    double g3_yysx = cs * g_yysx + cx * g_yyxx + cy * g_yyyx + cz * g_yyzx;
    double g3_yysy = cs * g_yysy + cx * g_yyxy + cy * g_yyyy + cz * g_yyzy;
    double g3_yysz = cs * g_yysz + cx * g_yyxz + cy * g_yyyz + cz * g_yyzz;
    double g4_yyss = ds * g3_yyss + dx * g3_yysx + dy * g3_yysy + dz * g3_yysz;
    double g4_yyxs = ds * g_yyxs + dx * g_yyxx + dy * g_yyxy + dz * g_yyxz;
    double g4_yyys = ds * g_yyys + dx * g_yyyx + dy * g_yyyy + dz * g_yyyz;
    double g4_yyzs = ds * g_yyzs + dx * g_yyzx + dy * g_yyzy + dz * g_yyzz;
    double g3_yzss = cs * g_yzss + cx * g_yzxs + cy * g_yzys + cz * g_yzzs;
    double g3_yzsx = cs * g_yzsx + cx * g_yzxx + cy * g_yzyx + cz * g_yzzx;
    double g3_yzsy = cs * g_yzsy + cx * g_yzxy + cy * g_yzyy + cz * g_yzzy;
    double g3_yzsz = cs * g_yzsz + cx * g_yzxz + cy * g_yzyz + cz * g_yzzz;
    double g4_yzss = ds * g3_yzss + dx * g3_yzsx + dy * g3_yzsy + dz * g3_yzsz;
    double g4_yzxs = ds * g_yzxs + dx * g_yzxx + dy * g_yzxy + dz * g_yzxz;
    double g4_yzys = ds * g_yzys + dx * g_yzyx + dy * g_yzyy + dz * g_yzyz;
    double g4_yzzs = ds * g_yzzs + dx * g_yzzx + dy * g_yzzy + dz * g_yzzz;
    double g2_zsss = bs * g_zsss + bx * g_zxss + by * g_zyss + bz * g_zzss;
    double g2_zsxs = bs * g_zsxs + bx * g_zxxs + by * g_zyxs + bz * g_zzxs;
    double g2_zsys = bs * g_zsys + bx * g_zxys + by * g_zyys + bz * g_zzys;
    double g2_zszs = bs * g_zszs + bx * g_zxzs + by * g_zyzs + bz * g_zzzs;
    double g3_zsss = cs * g2_zsss + cx * g2_zsxs + cy * g2_zsys + cz * g2_zszs;
    double g2_zssx = bs * g_zssx + bx * g_zxsx + by * g_zysx + bz * g_zzsx;
    double g2_zsxx = bs * g_zsxx + bx * g_zxxx + by * g_zyxx + bz * g_zzxx;
    double g2_zsyx = bs * g_zsyx + bx * g_zxyx + by * g_zyyx + bz * g_zzyx;
    double g2_zszx = bs * g_zszx + bx * g_zxzx + by * g_zyzx + bz * g_zzzx;
    double g3_zssx = cs * g2_zssx + cx * g2_zsxx + cy * g2_zsyx + cz * g2_zszx;
    double g2_zssy = bs * g_zssy + bx * g_zxsy + by * g_zysy + bz * g_zzsy;
    double g2_zsxy = bs * g_zsxy + bx * g_zxxy + by * g_zyxy + bz * g_zzxy;
    double g2_zsyy = bs * g_zsyy + bx * g_zxyy + by * g_zyyy + bz * g_zzyy;
    double g2_zszy = bs * g_zszy + bx * g_zxzy + by * g_zyzy + bz * g_zzzy;
    double g3_zssy = cs * g2_zssy + cx * g2_zsxy + cy * g2_zsyy + cz * g2_zszy;
    double g2_zssz = bs * g_zssz + bx * g_zxsz + by * g_zysz + bz * g_zzsz;
    double g2_zsxz = bs * g_zsxz + bx * g_zxxz + by * g_zyxz + bz * g_zzxz;
    double g2_zsyz = bs * g_zsyz + bx * g_zxyz + by * g_zyyz + bz * g_zzyz;
    double g2_zszz = bs * g_zszz + bx * g_zxzz + by * g_zyzz + bz * g_zzzz;
    double g3_zssz = cs * g2_zssz + cx * g2_zsxz + cy * g2_zsyz + cz * g2_zszz;
    double g4_zsss = ds * g3_zsss + dx * g3_zssx + dy * g3_zssy + dz * g3_zssz;
    double g4_zsxs = ds * g2_zsxs + dx * g2_zsxx + dy * g2_zsxy + dz * g2_zsxz;
    double g4_zsys = ds * g2_zsys + dx * g2_zsyx + dy * g2_zsyy + dz * g2_zsyz;
    double g4_zszs = ds * g2_zszs + dx * g2_zszx + dy * g2_zszy + dz * g2_zszz;
    double g3_zxss = cs * g_zxss + cx * g_zxxs + cy * g_zxys + cz * g_zxzs;
    double g3_zxsx = cs * g_zxsx + cx * g_zxxx + cy * g_zxyx + cz * g_zxzx;
    double g3_zxsy = cs * g_zxsy + cx * g_zxxy + cy * g_zxyy + cz * g_zxzy;
    double g3_zxsz = cs * g_zxsz + cx * g_zxxz + cy * g_zxyz + cz * g_zxzz;
    double g4_zxss = ds * g3_zxss + dx * g3_zxsx + dy * g3_zxsy + dz * g3_zxsz;
    double g4_zxxs = ds * g_zxxs + dx * g_zxxx + dy * g_zxxy + dz * g_zxxz;
    double g4_zxys = ds * g_zxys + dx * g_zxyx + dy * g_zxyy + dz * g_zxyz;
    double g4_zxzs = ds * g_zxzs + dx * g_zxzx + dy * g_zxzy + dz * g_zxzz;
    double g3_zyss = cs * g_zyss + cx * g_zyxs + cy * g_zyys + cz * g_zyzs;
    double g3_zysx = cs * g_zysx + cx * g_zyxx + cy * g_zyyx + cz * g_zyzx;
    double g3_zysy = cs * g_zysy + cx * g_zyxy + cy * g_zyyy + cz * g_zyzy;
    double g3_zysz = cs * g_zysz + cx * g_zyxz + cy * g_zyyz + cz * g_zyzz;
    double g4_zyss = ds * g3_zyss + dx * g3_zysx + dy * g3_zysy + dz * g3_zysz;
    double g4_zyxs = ds * g_zyxs + dx * g_zyxx + dy * g_zyxy + dz * g_zyxz;
    double g4_zyys = ds * g_zyys + dx * g_zyyx + dy * g_zyyy + dz * g_zyyz;
    double g4_zyzs = ds * g_zyzs + dx * g_zyzx + dy * g_zyzy + dz * g_zyzz;
    double g3_zzss = cs * g_zzss + cx * g_zzxs + cy * g_zzys + cz * g_zzzs;
    double g3_zzsx = cs * g_zzsx + cx * g_zzxx + cy * g_zzyx + cz * g_zzzx;
    double g3_zzsy = cs * g_zzsy + cx * g_zzxy + cy * g_zzyy + cz * g_zzzy;
    double g3_zzsz = cs * g_zzsz + cx * g_zzxz + cy * g_zzyz + cz * g_zzzz;
    double g4_zzss = ds * g3_zzss + dx * g3_zzsx + dy * g3_zzsy + dz * g3_zzsz;
    double g4_zzxs = ds * g_zzxs + dx * g_zzxx + dy * g_zzxy + dz * g_zzxz;
    double g4_zzys = ds * g_zzys + dx * g_zzyx + dy * g_zzyy + dz * g_zzyz;
    double g4_zzzs = ds * g_zzzs + dx * g_zzzx + dy * g_zzzy + dz * g_zzzz;
    double r0_s = radial[0];
    double f_bra_xs_x = g3_xssx + g4_xsxs;
    double ket_h = ket->variance;
    double minus_ket_h = -ket_h;
    double x = distance[0];
    double r1_s = radial[1];
    double r0_x = x * r1_s;
    double v_s_x = minus_ket_h * r0_x;
    double f_bra_xs_y = g3_xssy + g4_xsys;
    double y = distance[1];
    double r0_y = y * r1_s;
    double v_s_y = minus_ket_h * r0_y;
    double f_bra_xs_z = g3_xssz + g4_xszs;
    double z = distance[2];
    double r0_z = z * r1_s;
    double v_s_z = minus_ket_h * r0_z;
    double ket_hh = ket_h * ket_h;
    double r2_s = radial[2];
    double r1_x = x * r2_s;
    double r0_xx = x * r1_x + r1_s;
    double v_s_xx = ket_hh * r0_xx + ket_h * r0_s;
    double f_bra_xs_xy = g2_xsxy + g2_xsyx;
    double r1_y = y * r2_s;
    double r0_xy = x * r1_y;
    double v_s_xy = ket_hh * r0_xy;
    double f_bra_xs_xz = g2_xsxz + g2_xszx;
    double r1_z = z * r2_s;
    double r0_xz = x * r1_z;
    double v_s_xz = ket_hh * r0_xz;
    double r0_yy = y * r1_y + r1_s;
    double v_s_yy = ket_hh * r0_yy + ket_h * r0_s;
    double f_bra_xs_yz = g2_xsyz + g2_xszy;
    double r0_yz = y * r1_z;
    double v_s_yz = ket_hh * r0_yz;
    double r0_zz = z * r1_z + r1_s;
    double v_s_zz = ket_hh * r0_zz + ket_h * r0_s;
    double bra_h = bra->variance;
    double m_x_s = bra_h * r0_x;
    double f_bra_xx_x = g3_xxsx + g4_xxxs;
    double v_x_x = minus_ket_h * r0_xx;
    double m_x_x = bra_h * v_x_x;
    double f_bra_xx_y = g3_xxsy + g4_xxys;
    double v_x_y = minus_ket_h * r0_xy;
    double m_x_y = bra_h * v_x_y;
    double f_bra_xx_z = g3_xxsz + g4_xxzs;
    double v_x_z = minus_ket_h * r0_xz;
    double m_x_z = bra_h * v_x_z;
    double r3_s = radial[3];
    double r2_x = x * r3_s;
    double r1_xx = x * r2_x + r2_s;
    double r0_xxx = x * r1_xx + 2 * r1_x;
    double v_x_xx = ket_hh * r0_xxx + ket_h * r0_x;
    double m_x_xx = bra_h * v_x_xx;
    double f_bra_xx_xy = g_xxxy + g_xxyx;
    double r2_y = y * r3_s;
    double r1_xy = x * r2_y;
    double r0_xxy = x * r1_xy + r1_y;
    double v_x_xy = ket_hh * r0_xxy;
    double m_x_xy = bra_h * v_x_xy;
    double f_bra_xx_xz = g_xxxz + g_xxzx;
    double r2_z = z * r3_s;
    double r1_xz = x * r2_z;
    double r0_xxz = x * r1_xz + r1_z;
    double v_x_xz = ket_hh * r0_xxz;
    double m_x_xz = bra_h * v_x_xz;
    double r1_yy = y * r2_y + r2_s;
    double r0_xyy = x * r1_yy;
    double v_x_yy = ket_hh * r0_xyy + ket_h * r0_x;
    double m_x_yy = bra_h * v_x_yy;
    double f_bra_xx_yz = g_xxyz + g_xxzy;
    double r1_yz = y * r2_z;
    double r0_xyz = x * r1_yz;
    double v_x_yz = ket_hh * r0_xyz;
    double m_x_yz = bra_h * v_x_yz;
    double r1_zz = z * r2_z + r2_s;
    double r0_xzz = x * r1_zz;
    double v_x_zz = ket_hh * r0_xzz + ket_h * r0_x;
    double m_x_zz = bra_h * v_x_zz;
    double m_y_s = bra_h * r0_y;
    double f_bra_xy_x = g3_xysx + g4_xyxs;
    double v_y_x = minus_ket_h * r0_xy;
    double m_y_x = bra_h * v_y_x;
    double f_bra_xy_y = g3_xysy + g4_xyys;
    double v_y_y = minus_ket_h * r0_yy;
    double m_y_y = bra_h * v_y_y;
    double f_bra_xy_z = g3_xysz + g4_xyzs;
    double v_y_z = minus_ket_h * r0_yz;
    double m_y_z = bra_h * v_y_z;
    double v_y_xx = ket_hh * r0_xxy + ket_h * r0_y;
    double m_y_xx = bra_h * v_y_xx;
    double f_bra_xy_xy = g_xyxy + g_xyyx;
    double v_y_xy = ket_hh * r0_xyy;
    double m_y_xy = bra_h * v_y_xy;
    double f_bra_xy_xz = g_xyxz + g_xyzx;
    double v_y_xz = ket_hh * r0_xyz;
    double m_y_xz = bra_h * v_y_xz;
    double r0_yyy = y * r1_yy + 2 * r1_y;
    double v_y_yy = ket_hh * r0_yyy + ket_h * r0_y;
    double m_y_yy = bra_h * v_y_yy;
    double f_bra_xy_yz = g_xyyz + g_xyzy;
    double r0_yyz = y * r1_yz + r1_z;
    double v_y_yz = ket_hh * r0_yyz;
    double m_y_yz = bra_h * v_y_yz;
    double r0_yzz = y * r1_zz;
    double v_y_zz = ket_hh * r0_yzz + ket_h * r0_y;
    double m_y_zz = bra_h * v_y_zz;
    double m_z_s = bra_h * r0_z;
    double f_bra_xz_x = g3_xzsx + g4_xzxs;
    double v_z_x = minus_ket_h * r0_xz;
    double m_z_x = bra_h * v_z_x;
    double f_bra_xz_y = g3_xzsy + g4_xzys;
    double v_z_y = minus_ket_h * r0_yz;
    double m_z_y = bra_h * v_z_y;
    double f_bra_xz_z = g3_xzsz + g4_xzzs;
    double v_z_z = minus_ket_h * r0_zz;
    double m_z_z = bra_h * v_z_z;
    double v_z_xx = ket_hh * r0_xxz + ket_h * r0_z;
    double m_z_xx = bra_h * v_z_xx;
    double f_bra_xz_xy = g_xzxy + g_xzyx;
    double v_z_xy = ket_hh * r0_xyz;
    double m_z_xy = bra_h * v_z_xy;
    double f_bra_xz_xz = g_xzxz + g_xzzx;
    double v_z_xz = ket_hh * r0_xzz;
    double m_z_xz = bra_h * v_z_xz;
    double v_z_yy = ket_hh * r0_yyz + ket_h * r0_z;
    double m_z_yy = bra_h * v_z_yy;
    double f_bra_xz_yz = g_xzyz + g_xzzy;
    double v_z_yz = ket_hh * r0_yzz;
    double m_z_yz = bra_h * v_z_yz;
    double r0_zzz = z * r1_zz + 2 * r1_z;
    double v_z_zz = ket_hh * r0_zzz + ket_h * r0_z;
    double m_z_zz = bra_h * v_z_zz;
    out->by_offset[0][0] =
        g4_xsss * r0_s + f_bra_xs_x * v_s_x + f_bra_xs_y * v_s_y + f_bra_xs_z * v_s_z +
        g2_xsxx * v_s_xx + f_bra_xs_xy * v_s_xy + f_bra_xs_xz * v_s_xz + g2_xsyy * v_s_yy +
        f_bra_xs_yz * v_s_yz + g2_xszz * v_s_zz + g4_xxss * m_x_s + f_bra_xx_x * m_x_x +
        f_bra_xx_y * m_x_y + f_bra_xx_z * m_x_z + g_xxxx * m_x_xx + f_bra_xx_xy * m_x_xy +
        f_bra_xx_xz * m_x_xz + g_xxyy * m_x_yy + f_bra_xx_yz * m_x_yz + g_xxzz * m_x_zz +
        g4_xyss * m_y_s + f_bra_xy_x * m_y_x + f_bra_xy_y * m_y_y + f_bra_xy_z * m_y_z +
        g_xyxx * m_y_xx + f_bra_xy_xy * m_y_xy + f_bra_xy_xz * m_y_xz + g_xyyy * m_y_yy +
        f_bra_xy_yz * m_y_yz + g_xyzz * m_y_zz + g4_xzss * m_z_s + f_bra_xz_x * m_z_x +
        f_bra_xz_y * m_z_y + f_bra_xz_z * m_z_z + g_xzxx * m_z_xx + f_bra_xz_xy * m_z_xy +
        f_bra_xz_xz * m_z_xz + g_xzyy * m_z_yy + f_bra_xz_yz * m_z_yz + g_xzzz * m_z_zz;
    double f_bra_ys_x = g3_yssx + g4_ysxs;
    double f_bra_ys_y = g3_yssy + g4_ysys;
    double f_bra_ys_z = g3_yssz + g4_yszs;
    double f_bra_ys_xy = g2_ysxy + g2_ysyx;
    double f_bra_ys_xz = g2_ysxz + g2_yszx;
    double f_bra_ys_yz = g2_ysyz + g2_yszy;
    double f_bra_yx_x = g3_yxsx + g4_yxxs;
    double f_bra_yx_y = g3_yxsy + g4_yxys;
    double f_bra_yx_z = g3_yxsz + g4_yxzs;
    double f_bra_yx_xy = g_yxxy + g_yxyx;
    double f_bra_yx_xz = g_yxxz + g_yxzx;
    double f_bra_yx_yz = g_yxyz + g_yxzy;
    double f_bra_yy_x = g3_yysx + g4_yyxs;
    double f_bra_yy_y = g3_yysy + g4_yyys;
    double f_bra_yy_z = g3_yysz + g4_yyzs;
    double f_bra_yy_xy = g_yyxy + g_yyyx;
    double f_bra_yy_xz = g_yyxz + g_yyzx;
    double f_bra_yy_yz = g_yyyz + g_yyzy;
    double f_bra_yz_x = g3_yzsx + g4_yzxs;
    double f_bra_yz_y = g3_yzsy + g4_yzys;
    double f_bra_yz_z = g3_yzsz + g4_yzzs;
    double f_bra_yz_xy = g_yzxy + g_yzyx;
    double f_bra_yz_xz = g_yzxz + g_yzzx;
    double f_bra_yz_yz = g_yzyz + g_yzzy;
    out->by_offset[0][1] =
        g4_ysss * r0_s + f_bra_ys_x * v_s_x + f_bra_ys_y * v_s_y + f_bra_ys_z * v_s_z +
        g2_ysxx * v_s_xx + f_bra_ys_xy * v_s_xy + f_bra_ys_xz * v_s_xz + g2_ysyy * v_s_yy +
        f_bra_ys_yz * v_s_yz + g2_yszz * v_s_zz + g4_yxss * m_x_s + f_bra_yx_x * m_x_x +
        f_bra_yx_y * m_x_y + f_bra_yx_z * m_x_z + g_yxxx * m_x_xx + f_bra_yx_xy * m_x_xy +
        f_bra_yx_xz * m_x_xz + g_yxyy * m_x_yy + f_bra_yx_yz * m_x_yz + g_yxzz * m_x_zz +
        g4_yyss * m_y_s + f_bra_yy_x * m_y_x + f_bra_yy_y * m_y_y + f_bra_yy_z * m_y_z +
        g_yyxx * m_y_xx + f_bra_yy_xy * m_y_xy + f_bra_yy_xz * m_y_xz + g_yyyy * m_y_yy +
        f_bra_yy_yz * m_y_yz + g_yyzz * m_y_zz + g4_yzss * m_z_s + f_bra_yz_x * m_z_x +
        f_bra_yz_y * m_z_y + f_bra_yz_z * m_z_z + g_yzxx * m_z_xx + f_bra_yz_xy * m_z_xy +
        f_bra_yz_xz * m_z_xz + g_yzyy * m_z_yy + f_bra_yz_yz * m_z_yz + g_yzzz * m_z_zz;
    double f_bra_zs_x = g3_zssx + g4_zsxs;
    double f_bra_zs_y = g3_zssy + g4_zsys;
    double f_bra_zs_z = g3_zssz + g4_zszs;
    double f_bra_zs_xy = g2_zsxy + g2_zsyx;
    double f_bra_zs_xz = g2_zsxz + g2_zszx;
    double f_bra_zs_yz = g2_zsyz + g2_zszy;
    double f_bra_zx_x = g3_zxsx + g4_zxxs;
    double f_bra_zx_y = g3_zxsy + g4_zxys;
    double f_bra_zx_z = g3_zxsz + g4_zxzs;
    double f_bra_zx_xy = g_zxxy + g_zxyx;
    double f_bra_zx_xz = g_zxxz + g_zxzx;
    double f_bra_zx_yz = g_zxyz + g_zxzy;
    double f_bra_zy_x = g3_zysx + g4_zyxs;
    double f_bra_zy_y = g3_zysy + g4_zyys;
    double f_bra_zy_z = g3_zysz + g4_zyzs;
    double f_bra_zy_xy = g_zyxy + g_zyyx;
    double f_bra_zy_xz = g_zyxz + g_zyzx;
    double f_bra_zy_yz = g_zyyz + g_zyzy;
    double f_bra_zz_x = g3_zzsx + g4_zzxs;
    double f_bra_zz_y = g3_zzsy + g4_zzys;
    double f_bra_zz_z = g3_zzsz + g4_zzzs;
    double f_bra_zz_xy = g_zzxy + g_zzyx;
    double f_bra_zz_xz = g_zzxz + g_zzzx;
    double f_bra_zz_yz = g_zzyz + g_zzzy;
    out->by_offset[0][2] =
        g4_zsss * r0_s + f_bra_zs_x * v_s_x + f_bra_zs_y * v_s_y + f_bra_zs_z * v_s_z +
        g2_zsxx * v_s_xx + f_bra_zs_xy * v_s_xy + f_bra_zs_xz * v_s_xz + g2_zsyy * v_s_yy +
        f_bra_zs_yz * v_s_yz + g2_zszz * v_s_zz + g4_zxss * m_x_s + f_bra_zx_x * m_x_x +
        f_bra_zx_y * m_x_y + f_bra_zx_z * m_x_z + g_zxxx * m_x_xx + f_bra_zx_xy * m_x_xy +
        f_bra_zx_xz * m_x_xz + g_zxyy * m_x_yy + f_bra_zx_yz * m_x_yz + g_zxzz * m_x_zz +
        g4_zyss * m_y_s + f_bra_zy_x * m_y_x + f_bra_zy_y * m_y_y + f_bra_zy_z * m_y_z +
        g_zyxx * m_y_xx + f_bra_zy_xy * m_y_xy + f_bra_zy_xz * m_y_xz + g_zyyy * m_y_yy +
        f_bra_zy_yz * m_y_yz + g_zyzz * m_y_zz + g4_zzss * m_z_s + f_bra_zz_x * m_z_x +
        f_bra_zz_y * m_z_y + f_bra_zz_z * m_z_z + g_zzxx * m_z_xx + f_bra_zz_xy * m_z_xy +
        f_bra_zz_xz * m_z_xz + g_zzyy * m_z_yy + f_bra_zz_yz * m_z_yz + g_zzzz * m_z_zz;
    double f_bra_sx_x = g3_sxsx + g4_sxxs;
    double f_bra_sx_y = g3_sxsy + g4_sxys;
    double f_bra_sx_z = g3_sxsz + g4_sxzs;
    double f_bra_sx_xy = g1_sxxy + g1_sxyx;
    double f_bra_sx_xz = g1_sxxz + g1_sxzx;
    double f_bra_sx_yz = g1_sxyz + g1_sxzy;
    out->by_offset[1][0] =
        g4_sxss * r0_s + f_bra_sx_x * v_s_x + f_bra_sx_y * v_s_y + f_bra_sx_z * v_s_z +
        g1_sxxx * v_s_xx + f_bra_sx_xy * v_s_xy + f_bra_sx_xz * v_s_xz + g1_sxyy * v_s_yy +
        f_bra_sx_yz * v_s_yz + g1_sxzz * v_s_zz + g4_xxss * m_x_s + f_bra_xx_x * m_x_x +
        f_bra_xx_y * m_x_y + f_bra_xx_z * m_x_z + g_xxxx * m_x_xx + f_bra_xx_xy * m_x_xy +
        f_bra_xx_xz * m_x_xz + g_xxyy * m_x_yy + f_bra_xx_yz * m_x_yz + g_xxzz * m_x_zz +
        g4_yxss * m_y_s + f_bra_yx_x * m_y_x + f_bra_yx_y * m_y_y + f_bra_yx_z * m_y_z +
        g_yxxx * m_y_xx + f_bra_yx_xy * m_y_xy + f_bra_yx_xz * m_y_xz + g_yxyy * m_y_yy +
        f_bra_yx_yz * m_y_yz + g_yxzz * m_y_zz + g4_zxss * m_z_s + f_bra_zx_x * m_z_x +
        f_bra_zx_y * m_z_y + f_bra_zx_z * m_z_z + g_zxxx * m_z_xx + f_bra_zx_xy * m_z_xy +
        f_bra_zx_xz * m_z_xz + g_zxyy * m_z_yy + f_bra_zx_yz * m_z_yz + g_zxzz * m_z_zz;
    double f_bra_sy_x = g3_sysx + g4_syxs;
    double f_bra_sy_y = g3_sysy + g4_syys;
    double f_bra_sy_z = g3_sysz + g4_syzs;
    double f_bra_sy_xy = g1_syxy + g1_syyx;
    double f_bra_sy_xz = g1_syxz + g1_syzx;
    double f_bra_sy_yz = g1_syyz + g1_syzy;
    out->by_offset[1][1] =
        g4_syss * r0_s + f_bra_sy_x * v_s_x + f_bra_sy_y * v_s_y + f_bra_sy_z * v_s_z +
        g1_syxx * v_s_xx + f_bra_sy_xy * v_s_xy + f_bra_sy_xz * v_s_xz + g1_syyy * v_s_yy +
        f_bra_sy_yz * v_s_yz + g1_syzz * v_s_zz + g4_xyss * m_x_s + f_bra_xy_x * m_x_x +
        f_bra_xy_y * m_x_y + f_bra_xy_z * m_x_z + g_xyxx * m_x_xx + f_bra_xy_xy * m_x_xy +
        f_bra_xy_xz * m_x_xz + g_xyyy * m_x_yy + f_bra_xy_yz * m_x_yz + g_xyzz * m_x_zz +
        g4_yyss * m_y_s + f_bra_yy_x * m_y_x + f_bra_yy_y * m_y_y + f_bra_yy_z * m_y_z +
        g_yyxx * m_y_xx + f_bra_yy_xy * m_y_xy + f_bra_yy_xz * m_y_xz + g_yyyy * m_y_yy +
        f_bra_yy_yz * m_y_yz + g_yyzz * m_y_zz + g4_zyss * m_z_s + f_bra_zy_x * m_z_x +
        f_bra_zy_y * m_z_y + f_bra_zy_z * m_z_z + g_zyxx * m_z_xx + f_bra_zy_xy * m_z_xy +
        f_bra_zy_xz * m_z_xz + g_zyyy * m_z_yy + f_bra_zy_yz * m_z_yz + g_zyzz * m_z_zz;
    double f_bra_sz_x = g3_szsx + g4_szxs;
    double f_bra_sz_y = g3_szsy + g4_szys;
    double f_bra_sz_z = g3_szsz + g4_szzs;
    double f_bra_sz_xy = g1_szxy + g1_szyx;
    double f_bra_sz_xz = g1_szxz + g1_szzx;
    double f_bra_sz_yz = g1_szyz + g1_szzy;
    out->by_offset[1][2] =
        g4_szss * r0_s + f_bra_sz_x * v_s_x + f_bra_sz_y * v_s_y + f_bra_sz_z * v_s_z +
        g1_szxx * v_s_xx + f_bra_sz_xy * v_s_xy + f_bra_sz_xz * v_s_xz + g1_szyy * v_s_yy +
        f_bra_sz_yz * v_s_yz + g1_szzz * v_s_zz + g4_xzss * m_x_s + f_bra_xz_x * m_x_x +
        f_bra_xz_y * m_x_y + f_bra_xz_z * m_x_z + g_xzxx * m_x_xx + f_bra_xz_xy * m_x_xy +
        f_bra_xz_xz * m_x_xz + g_xzyy * m_x_yy + f_bra_xz_yz * m_x_yz + g_xzzz * m_x_zz +
        g4_yzss * m_y_s + f_bra_yz_x * m_y_x + f_bra_yz_y * m_y_y + f_bra_yz_z * m_y_z +
        g_yzxx * m_y_xx + f_bra_yz_xy * m_y_xy + f_bra_yz_xz * m_y_xz + g_yzyy * m_y_yy +
        f_bra_yz_yz * m_y_yz + g_yzzz * m_y_zz + g4_zzss * m_z_s + f_bra_zz_x * m_z_x +
        f_bra_zz_y * m_z_y + f_bra_zz_z * m_z_z + g_zzxx * m_z_xx + f_bra_zz_xy * m_z_xy +
        f_bra_zz_xz * m_z_xz + g_zzyy * m_z_yy + f_bra_zz_yz * m_z_yz + g_zzzz * m_z_zz;
    double f_ket_xs_x = g4_sxxs + g4_xsxs;
    double f_ket_xs_y = g4_syxs + g4_ysxs;
    double f_ket_xs_z = g4_szxs + g4_zsxs;
    double bra_hh = bra_h * bra_h;
    double m_xx_s = bra_hh * r0_xx + bra_h * r0_s;
    double f_ket_xs_xy = g4_xyxs + g4_yxxs;
    double m_xy_s = bra_hh * r0_xy;
    double f_ket_xs_xz = g4_xzxs + g4_zxxs;
    double m_xz_s = bra_hh * r0_xz;
    double m_yy_s = bra_hh * r0_yy + bra_h * r0_s;
    double f_ket_xs_yz = g4_yzxs + g4_zyxs;
    double m_yz_s = bra_hh * r0_yz;
    double m_zz_s = bra_hh * r0_zz + bra_h * r0_s;
    double f_ket_xx_x = g1_sxxx + g2_xsxx;
    double f_ket_xx_y = g1_syxx + g2_ysxx;
    double f_ket_xx_z = g1_szxx + g2_zsxx;
    double v_xx_x = minus_ket_h * r0_xxx;
    double m_xx_x = bra_hh * v_xx_x + bra_h * v_s_x;
    double f_ket_xx_xy = g_xyxx + g_yxxx;
    double v_xy_x = minus_ket_h * r0_xxy;
    double m_xy_x = bra_hh * v_xy_x;
    double f_ket_xx_xz = g_xzxx + g_zxxx;
    double v_xz_x = minus_ket_h * r0_xxz;
    double m_xz_x = bra_hh * v_xz_x;
    double v_yy_x = minus_ket_h * r0_xyy;
    double m_yy_x = bra_hh * v_yy_x + bra_h * v_s_x;
    double f_ket_xx_yz = g_yzxx + g_zyxx;
    double v_yz_x = minus_ket_h * r0_xyz;
    double m_yz_x = bra_hh * v_yz_x;
    double v_zz_x = minus_ket_h * r0_xzz;
    double m_zz_x = bra_hh * v_zz_x + bra_h * v_s_x;
    double f_ket_xy_x = g1_sxxy + g2_xsxy;
    double f_ket_xy_y = g1_syxy + g2_ysxy;
    double f_ket_xy_z = g1_szxy + g2_zsxy;
    double v_xx_y = minus_ket_h * r0_xxy;
    double m_xx_y = bra_hh * v_xx_y + bra_h * v_s_y;
    double f_ket_xy_xy = g_xyxy + g_yxxy;
    double v_xy_y = minus_ket_h * r0_xyy;
    double m_xy_y = bra_hh * v_xy_y;
    double f_ket_xy_xz = g_xzxy + g_zxxy;
    double v_xz_y = minus_ket_h * r0_xyz;
    double m_xz_y = bra_hh * v_xz_y;
    double v_yy_y = minus_ket_h * r0_yyy;
    double m_yy_y = bra_hh * v_yy_y + bra_h * v_s_y;
    double f_ket_xy_yz = g_yzxy + g_zyxy;
    double v_yz_y = minus_ket_h * r0_yyz;
    double m_yz_y = bra_hh * v_yz_y;
    double v_zz_y = minus_ket_h * r0_yzz;
    double m_zz_y = bra_hh * v_zz_y + bra_h * v_s_y;
    double f_ket_xz_x = g1_sxxz + g2_xsxz;
    double f_ket_xz_y = g1_syxz + g2_ysxz;
    double f_ket_xz_z = g1_szxz + g2_zsxz;
    double v_xx_z = minus_ket_h * r0_xxz;
    double m_xx_z = bra_hh * v_xx_z + bra_h * v_s_z;
    double f_ket_xz_xy = g_xyxz + g_yxxz;
    double v_xy_z = minus_ket_h * r0_xyz;
    double m_xy_z = bra_hh * v_xy_z;
    double f_ket_xz_xz = g_xzxz + g_zxxz;
    double v_xz_z = minus_ket_h * r0_xzz;
    double m_xz_z = bra_hh * v_xz_z;
    double v_yy_z = minus_ket_h * r0_yyz;
    double m_yy_z = bra_hh * v_yy_z + bra_h * v_s_z;
    double f_ket_xz_yz = g_yzxz + g_zyxz;
    double v_yz_z = minus_ket_h * r0_yzz;
    double m_yz_z = bra_hh * v_yz_z;
    double v_zz_z = minus_ket_h * r0_zzz;
    double m_zz_z = bra_hh * v_zz_z + bra_h * v_s_z;
    out->by_offset[2][0] =
        g4_ssxs * r0_s + f_ket_xs_x * m_x_s + f_ket_xs_y * m_y_s + f_ket_xs_z * m_z_s +
        g4_xxxs * m_xx_s + f_ket_xs_xy * m_xy_s + f_ket_xs_xz * m_xz_s + g4_yyxs * m_yy_s +
        f_ket_xs_yz * m_yz_s + g4_zzxs * m_zz_s + g2_ssxx * v_s_x + f_ket_xx_x * m_x_x +
        f_ket_xx_y * m_y_x + f_ket_xx_z * m_z_x + g_xxxx * m_xx_x + f_ket_xx_xy * m_xy_x +
        f_ket_xx_xz * m_xz_x + g_yyxx * m_yy_x + f_ket_xx_yz * m_yz_x + g_zzxx * m_zz_x +
        g2_ssxy * v_s_y + f_ket_xy_x * m_x_y + f_ket_xy_y * m_y_y + f_ket_xy_z * m_z_y +
        g_xxxy * m_xx_y + f_ket_xy_xy * m_xy_y + f_ket_xy_xz * m_xz_y + g_yyxy * m_yy_y +
        f_ket_xy_yz * m_yz_y + g_zzxy * m_zz_y + g2_ssxz * v_s_z + f_ket_xz_x * m_x_z +
        f_ket_xz_y * m_y_z + f_ket_xz_z * m_z_z + g_xxxz * m_xx_z + f_ket_xz_xy * m_xy_z +
        f_ket_xz_xz * m_xz_z + g_yyxz * m_yy_z + f_ket_xz_yz * m_yz_z + g_zzxz * m_zz_z;
    double f_ket_ys_x = g4_sxys + g4_xsys;
    double f_ket_ys_y = g4_syys + g4_ysys;
    double f_ket_ys_z = g4_szys + g4_zsys;
    double f_ket_ys_xy = g4_xyys + g4_yxys;
    double f_ket_ys_xz = g4_xzys + g4_zxys;
    double f_ket_ys_yz = g4_yzys + g4_zyys;
    double f_ket_yx_x = g1_sxyx + g2_xsyx;
    double f_ket_yx_y = g1_syyx + g2_ysyx;
    double f_ket_yx_z = g1_szyx + g2_zsyx;
    double f_ket_yx_xy = g_xyyx + g_yxyx;
    double f_ket_yx_xz = g_xzyx + g_zxyx;
    double f_ket_yx_yz = g_yzyx + g_zyyx;
    double f_ket_yy_x = g1_sxyy + g2_xsyy;
    double f_ket_yy_y = g1_syyy + g2_ysyy;
    double f_ket_yy_z = g1_szyy + g2_zsyy;
    double f_ket_yy_xy = g_xyyy + g_yxyy;
    double f_ket_yy_xz = g_xzyy + g_zxyy;
    double f_ket_yy_yz = g_yzyy + g_zyyy;
    double f_ket_yz_x = g1_sxyz + g2_xsyz;
    double f_ket_yz_y = g1_syyz + g2_ysyz;
    double f_ket_yz_z = g1_szyz + g2_zsyz;
    double f_ket_yz_xy = g_xyyz + g_yxyz;
    double f_ket_yz_xz = g_xzyz + g_zxyz;
    double f_ket_yz_yz = g_yzyz + g_zyyz;
    out->by_offset[2][1] =
        g4_ssys * r0_s + f_ket_ys_x * m_x_s + f_ket_ys_y * m_y_s + f_ket_ys_z * m_z_s +
        g4_xxys * m_xx_s + f_ket_ys_xy * m_xy_s + f_ket_ys_xz * m_xz_s + g4_yyys * m_yy_s +
        f_ket_ys_yz * m_yz_s + g4_zzys * m_zz_s + g2_ssyx * v_s_x + f_ket_yx_x * m_x_x +
        f_ket_yx_y * m_y_x + f_ket_yx_z * m_z_x + g_xxyx * m_xx_x + f_ket_yx_xy * m_xy_x +
        f_ket_yx_xz * m_xz_x + g_yyyx * m_yy_x + f_ket_yx_yz * m_yz_x + g_zzyx * m_zz_x +
        g2_ssyy * v_s_y + f_ket_yy_x * m_x_y + f_ket_yy_y * m_y_y + f_ket_yy_z * m_z_y +
        g_xxyy * m_xx_y + f_ket_yy_xy * m_xy_y + f_ket_yy_xz * m_xz_y + g_yyyy * m_yy_y +
        f_ket_yy_yz * m_yz_y + g_zzyy * m_zz_y + g2_ssyz * v_s_z + f_ket_yz_x * m_x_z +
        f_ket_yz_y * m_y_z + f_ket_yz_z * m_z_z + g_xxyz * m_xx_z + f_ket_yz_xy * m_xy_z +
        f_ket_yz_xz * m_xz_z + g_yyyz * m_yy_z + f_ket_yz_yz * m_yz_z + g_zzyz * m_zz_z;
    double f_ket_zs_x = g4_sxzs + g4_xszs;
    double f_ket_zs_y = g4_syzs + g4_yszs;
    double f_ket_zs_z = g4_szzs + g4_zszs;
    double f_ket_zs_xy = g4_xyzs + g4_yxzs;
    double f_ket_zs_xz = g4_xzzs + g4_zxzs;
    double f_ket_zs_yz = g4_yzzs + g4_zyzs;
    double f_ket_zx_x = g1_sxzx + g2_xszx;
    double f_ket_zx_y = g1_syzx + g2_yszx;
    double f_ket_zx_z = g1_szzx + g2_zszx;
    double f_ket_zx_xy = g_xyzx + g_yxzx;
    double f_ket_zx_xz = g_xzzx + g_zxzx;
    double f_ket_zx_yz = g_yzzx + g_zyzx;
    double f_ket_zy_x = g1_sxzy + g2_xszy;
    double f_ket_zy_y = g1_syzy + g2_yszy;
    double f_ket_zy_z = g1_szzy + g2_zszy;
    double f_ket_zy_xy = g_xyzy + g_yxzy;
    double f_ket_zy_xz = g_xzzy + g_zxzy;
    double f_ket_zy_yz = g_yzzy + g_zyzy;
    double f_ket_zz_x = g1_sxzz + g2_xszz;
    double f_ket_zz_y = g1_syzz + g2_yszz;
    double f_ket_zz_z = g1_szzz + g2_zszz;
    double f_ket_zz_xy = g_xyzz + g_yxzz;
    double f_ket_zz_xz = g_xzzz + g_zxzz;
    double f_ket_zz_yz = g_yzzz + g_zyzz;
    out->by_offset[2][2] =
        g4_sszs * r0_s + f_ket_zs_x * m_x_s + f_ket_zs_y * m_y_s + f_ket_zs_z * m_z_s +
        g4_xxzs * m_xx_s + f_ket_zs_xy * m_xy_s + f_ket_zs_xz * m_xz_s + g4_yyzs * m_yy_s +
        f_ket_zs_yz * m_yz_s + g4_zzzs * m_zz_s + g2_sszx * v_s_x + f_ket_zx_x * m_x_x +
        f_ket_zx_y * m_y_x + f_ket_zx_z * m_z_x + g_xxzx * m_xx_x + f_ket_zx_xy * m_xy_x +
        f_ket_zx_xz * m_xz_x + g_yyzx * m_yy_x + f_ket_zx_yz * m_yz_x + g_zzzx * m_zz_x +
        g2_sszy * v_s_y + f_ket_zy_x * m_x_y + f_ket_zy_y * m_y_y + f_ket_zy_z * m_z_y +
        g_xxzy * m_xx_y + f_ket_zy_xy * m_xy_y + f_ket_zy_xz * m_xz_y + g_yyzy * m_yy_y +
        f_ket_zy_yz * m_yz_y + g_zzzy * m_zz_y + g2_sszz * v_s_z + f_ket_zz_x * m_x_z +
        f_ket_zz_y * m_y_z + f_ket_zz_z * m_z_z + g_xxzz * m_xx_z + f_ket_zz_xy * m_xy_z +
        f_ket_zz_xz * m_xz_z + g_yyzz * m_yy_z + f_ket_zz_yz * m_yz_z + g_zzzz * m_zz_z;
    double f_ket_sx_x = g3_sxsx + g3_xssx;
    double f_ket_sx_y = g3_sysx + g3_yssx;
    double f_ket_sx_z = g3_szsx + g3_zssx;
    double f_ket_sx_xy = g3_xysx + g3_yxsx;
    double f_ket_sx_xz = g3_xzsx + g3_zxsx;
    double f_ket_sx_yz = g3_yzsx + g3_zysx;
    out->by_offset[3][0] =
        g3_sssx * r0_s + f_ket_sx_x * m_x_s + f_ket_sx_y * m_y_s + f_ket_sx_z * m_z_s +
        g3_xxsx * m_xx_s + f_ket_sx_xy * m_xy_s + f_ket_sx_xz * m_xz_s + g3_yysx * m_yy_s +
        f_ket_sx_yz * m_yz_s + g3_zzsx * m_zz_s + g2_ssxx * v_s_x + f_ket_xx_x * m_x_x +
        f_ket_xx_y * m_y_x + f_ket_xx_z * m_z_x + g_xxxx * m_xx_x + f_ket_xx_xy * m_xy_x +
        f_ket_xx_xz * m_xz_x + g_yyxx * m_yy_x + f_ket_xx_yz * m_yz_x + g_zzxx * m_zz_x +
        g2_ssyx * v_s_y + f_ket_yx_x * m_x_y + f_ket_yx_y * m_y_y + f_ket_yx_z * m_z_y +
        g_xxyx * m_xx_y + f_ket_yx_xy * m_xy_y + f_ket_yx_xz * m_xz_y + g_yyyx * m_yy_y +
        f_ket_yx_yz * m_yz_y + g_zzyx * m_zz_y + g2_sszx * v_s_z + f_ket_zx_x * m_x_z +
        f_ket_zx_y * m_y_z + f_ket_zx_z * m_z_z + g_xxzx * m_xx_z + f_ket_zx_xy * m_xy_z +
        f_ket_zx_xz * m_xz_z + g_yyzx * m_yy_z + f_ket_zx_yz * m_yz_z + g_zzzx * m_zz_z;
    double f_ket_sy_x = g3_sxsy + g3_xssy;
    double f_ket_sy_y = g3_sysy + g3_yssy;
    double f_ket_sy_z = g3_szsy + g3_zssy;
    double f_ket_sy_xy = g3_xysy + g3_yxsy;
    double f_ket_sy_xz = g3_xzsy + g3_zxsy;
    double f_ket_sy_yz = g3_yzsy + g3_zysy;
    out->by_offset[3][1] =
        g3_sssy * r0_s + f_ket_sy_x * m_x_s + f_ket_sy_y * m_y_s + f_ket_sy_z * m_z_s +
        g3_xxsy * m_xx_s + f_ket_sy_xy * m_xy_s + f_ket_sy_xz * m_xz_s + g3_yysy * m_yy_s +
        f_ket_sy_yz * m_yz_s + g3_zzsy * m_zz_s + g2_ssxy * v_s_x + f_ket_xy_x * m_x_x +
        f_ket_xy_y * m_y_x + f_ket_xy_z * m_z_x + g_xxxy * m_xx_x + f_ket_xy_xy * m_xy_x +
        f_ket_xy_xz * m_xz_x + g_yyxy * m_yy_x + f_ket_xy_yz * m_yz_x + g_zzxy * m_zz_x +
        g2_ssyy * v_s_y + f_ket_yy_x * m_x_y + f_ket_yy_y * m_y_y + f_ket_yy_z * m_z_y +
        g_xxyy * m_xx_y + f_ket_yy_xy * m_xy_y + f_ket_yy_xz * m_xz_y + g_yyyy * m_yy_y +
        f_ket_yy_yz * m_yz_y + g_zzyy * m_zz_y + g2_sszy * v_s_z + f_ket_zy_x * m_x_z +
        f_ket_zy_y * m_y_z + f_ket_zy_z * m_z_z + g_xxzy * m_xx_z + f_ket_zy_xy * m_xy_z +
        f_ket_zy_xz * m_xz_z + g_yyzy * m_yy_z + f_ket_zy_yz * m_yz_z + g_zzzy * m_zz_z;
    double f_ket_sz_x = g3_sxsz + g3_xssz;
    double f_ket_sz_y = g3_sysz + g3_yssz;
    double f_ket_sz_z = g3_szsz + g3_zssz;
    double f_ket_sz_xy = g3_xysz + g3_yxsz;
    double f_ket_sz_xz = g3_xzsz + g3_zxsz;
    double f_ket_sz_yz = g3_yzsz + g3_zysz;
    out->by_offset[3][2] =
        g3_sssz * r0_s + f_ket_sz_x * m_x_s + f_ket_sz_y * m_y_s + f_ket_sz_z * m_z_s +
        g3_xxsz * m_xx_s + f_ket_sz_xy * m_xy_s + f_ket_sz_xz * m_xz_s + g3_yysz * m_yy_s +
        f_ket_sz_yz * m_yz_s + g3_zzsz * m_zz_s + g2_ssxz * v_s_x + f_ket_xz_x * m_x_x +
        f_ket_xz_y * m_y_x + f_ket_xz_z * m_z_x + g_xxxz * m_xx_x + f_ket_xz_xy * m_xy_x +
        f_ket_xz_xz * m_xz_x + g_yyxz * m_yy_x + f_ket_xz_yz * m_yz_x + g_zzxz * m_zz_x +
        g2_ssyz * v_s_y + f_ket_yz_x * m_x_y + f_ket_yz_y * m_y_y + f_ket_yz_z * m_z_y +
        g_xxyz * m_xx_y + f_ket_yz_xy * m_xy_y + f_ket_yz_xz * m_xz_y + g_yyyz * m_yy_y +
        f_ket_yz_yz * m_yz_y + g_zzyz * m_zz_y + g2_sszz * v_s_z + f_ket_zz_x * m_x_z +
        f_ket_zz_y * m_y_z + f_ket_zz_z * m_z_z + g_xxzz * m_xx_z + f_ket_zz_xy * m_xy_z +
        f_ket_zz_xz * m_xz_z + g_yyzz * m_yy_z + f_ket_zz_yz * m_yz_z + g_zzzz * m_zz_z;
    double f_x_s = g4_sxss + g4_xsss;
    double f_y_s = g4_syss + g4_ysss;
    double f_z_s = g4_szss + g4_zsss;
    double f_xy_s = g4_xyss + g4_yxss;
    double f_xz_s = g4_xzss + g4_zxss;
    double f_yz_s = g4_yzss + g4_zyss;
    double e_s_s = g4_ssss + bra_h * g4_xxss + bra_h * g4_yyss + bra_h * g4_zzss;
    double e_x_s = bra_h * f_x_s;
    double e_y_s = bra_h * f_y_s;
    double e_z_s = bra_h * f_z_s;
    double e_xx_s = bra_hh * g4_xxss;
    double e_xy_s = bra_hh * f_xy_s;
    double e_xz_s = bra_hh * f_xz_s;
    double e_yy_s = bra_hh * g4_yyss;
    double e_yz_s = bra_hh * f_yz_s;
    double e_zz_s = bra_hh * g4_zzss;
    double f_bra_ss_x = g3_sssx + g4_ssxs;
    double f_x_x = f_bra_sx_x + f_bra_xs_x;
    double f_y_x = f_bra_sy_x + f_bra_ys_x;
    double f_z_x = f_bra_sz_x + f_bra_zs_x;
    double f_xy_x = f_bra_xy_x + f_bra_yx_x;
    double f_xz_x = f_bra_xz_x + f_bra_zx_x;
    double f_yz_x = f_bra_yz_x + f_bra_zy_x;
    double e_s_x = f_bra_ss_x + bra_h * f_bra_xx_x + bra_h * f_bra_yy_x + bra_h * f_bra_zz_x;
    double e_x_x = bra_h * f_x_x;
    double e_y_x = bra_h * f_y_x;
    double e_z_x = bra_h * f_z_x;
    double e_xx_x = bra_hh * f_bra_xx_x;
    double e_xy_x = bra_hh * f_xy_x;
    double e_xz_x = bra_hh * f_xz_x;
    double e_yy_x = bra_hh * f_bra_yy_x;
    double e_yz_x = bra_hh * f_yz_x;
    double e_zz_x = bra_hh * f_bra_zz_x;
    double f_bra_ss_y = g3_sssy + g4_ssys;
    double f_x_y = f_bra_sx_y + f_bra_xs_y;
    double f_y_y = f_bra_sy_y + f_bra_ys_y;
    double f_z_y = f_bra_sz_y + f_bra_zs_y;
    double f_xy_y = f_bra_xy_y + f_bra_yx_y;
    double f_xz_y = f_bra_xz_y + f_bra_zx_y;
    double f_yz_y = f_bra_yz_y + f_bra_zy_y;
    double e_s_y = f_bra_ss_y + bra_h * f_bra_xx_y + bra_h * f_bra_yy_y + bra_h * f_bra_zz_y;
    double e_x_y = bra_h * f_x_y;
    double e_y_y = bra_h * f_y_y;
    double e_z_y = bra_h * f_z_y;
    double e_xx_y = bra_hh * f_bra_xx_y;
    double e_xy_y = bra_hh * f_xy_y;
    double e_xz_y = bra_hh * f_xz_y;
    double e_yy_y = bra_hh * f_bra_yy_y;
    double e_yz_y = bra_hh * f_yz_y;
    double e_zz_y = bra_hh * f_bra_zz_y;
    double f_bra_ss_z = g3_sssz + g4_sszs;
    double f_x_z = f_bra_sx_z + f_bra_xs_z;
    double f_y_z = f_bra_sy_z + f_bra_ys_z;
    double f_z_z = f_bra_sz_z + f_bra_zs_z;
    double f_xy_z = f_bra_xy_z + f_bra_yx_z;
    double f_xz_z = f_bra_xz_z + f_bra_zx_z;
    double f_yz_z = f_bra_yz_z + f_bra_zy_z;
    double e_s_z = f_bra_ss_z + bra_h * f_bra_xx_z + bra_h * f_bra_yy_z + bra_h * f_bra_zz_z;
    double e_x_z = bra_h * f_x_z;
    double e_y_z = bra_h * f_y_z;
    double e_z_z = bra_h * f_z_z;
    double e_xx_z = bra_hh * f_bra_xx_z;
    double e_xy_z = bra_hh * f_xy_z;
    double e_xz_z = bra_hh * f_xz_z;
    double e_yy_z = bra_hh * f_bra_yy_z;
    double e_yz_z = bra_hh * f_yz_z;
    double e_zz_z = bra_hh * f_bra_zz_z;
    double f_x_xx = g1_sxxx + g2_xsxx;
    double f_y_xx = g1_syxx + g2_ysxx;
    double f_z_xx = g1_szxx + g2_zsxx;
    double f_xy_xx = g_xyxx + g_yxxx;
    double f_xz_xx = g_xzxx + g_zxxx;
    double f_yz_xx = g_yzxx + g_zyxx;
    double e_s_xx = g2_ssxx + bra_h * g_xxxx + bra_h * g_yyxx + bra_h * g_zzxx;
    double e_x_xx = bra_h * f_x_xx;
    double e_y_xx = bra_h * f_y_xx;
    double e_z_xx = bra_h * f_z_xx;
    double e_xx_xx = bra_hh * g_xxxx;
    double e_xy_xx = bra_hh * f_xy_xx;
    double e_xz_xx = bra_hh * f_xz_xx;
    double e_yy_xx = bra_hh * g_yyxx;
    double e_yz_xx = bra_hh * f_yz_xx;
    double e_zz_xx = bra_hh * g_zzxx;
    double f_bra_ss_xy = g2_ssxy + g2_ssyx;
    double f_x_xy = f_bra_sx_xy + f_bra_xs_xy;
    double f_y_xy = f_bra_sy_xy + f_bra_ys_xy;
    double f_z_xy = f_bra_sz_xy + f_bra_zs_xy;
    double f_xy_xy = f_bra_xy_xy + f_bra_yx_xy;
    double f_xz_xy = f_bra_xz_xy + f_bra_zx_xy;
    double f_yz_xy = f_bra_yz_xy + f_bra_zy_xy;
    double e_s_xy = f_bra_ss_xy + bra_h * f_bra_xx_xy + bra_h * f_bra_yy_xy + bra_h * f_bra_zz_xy;
    double e_x_xy = bra_h * f_x_xy;
    double e_y_xy = bra_h * f_y_xy;
    double e_z_xy = bra_h * f_z_xy;
    double e_xx_xy = bra_hh * f_bra_xx_xy;
    double e_xy_xy = bra_hh * f_xy_xy;
    double e_xz_xy = bra_hh * f_xz_xy;
    double e_yy_xy = bra_hh * f_bra_yy_xy;
    double e_yz_xy = bra_hh * f_yz_xy;
    double e_zz_xy = bra_hh * f_bra_zz_xy;
    double f_bra_ss_xz = g2_ssxz + g2_sszx;
    double f_x_xz = f_bra_sx_xz + f_bra_xs_xz;
    double f_y_xz = f_bra_sy_xz + f_bra_ys_xz;
    double f_z_xz = f_bra_sz_xz + f_bra_zs_xz;
    double f_xy_xz = f_bra_xy_xz + f_bra_yx_xz;
    double f_xz_xz = f_bra_xz_xz + f_bra_zx_xz;
    double f_yz_xz = f_bra_yz_xz + f_bra_zy_xz;
    double e_s_xz = f_bra_ss_xz + bra_h * f_bra_xx_xz + bra_h * f_bra_yy_xz + bra_h * f_bra_zz_xz;
    double e_x_xz = bra_h * f_x_xz;
    double e_y_xz = bra_h * f_y_xz;
    double e_z_xz = bra_h * f_z_xz;
    double e_xx_xz = bra_hh * f_bra_xx_xz;
    double e_xy_xz = bra_hh * f_xy_xz;
    double e_xz_xz = bra_hh * f_xz_xz;
    double e_yy_xz = bra_hh * f_bra_yy_xz;
    double e_yz_xz = bra_hh * f_yz_xz;
    double e_zz_xz = bra_hh * f_bra_zz_xz;
    double f_x_yy = g1_sxyy + g2_xsyy;
    double f_y_yy = g1_syyy + g2_ysyy;
    double f_z_yy = g1_szyy + g2_zsyy;
    double f_xy_yy = g_xyyy + g_yxyy;
    double f_xz_yy = g_xzyy + g_zxyy;
    double f_yz_yy = g_yzyy + g_zyyy;
    double e_s_yy = g2_ssyy + bra_h * g_xxyy + bra_h * g_yyyy + bra_h * g_zzyy;
    double e_x_yy = bra_h * f_x_yy;
    double e_y_yy = bra_h * f_y_yy;
    double e_z_yy = bra_h * f_z_yy;
    double e_xx_yy = bra_hh * g_xxyy;
    double e_xy_yy = bra_hh * f_xy_yy;
    double e_xz_yy = bra_hh * f_xz_yy;
    double e_yy_yy = bra_hh * g_yyyy;
    double e_yz_yy = bra_hh * f_yz_yy;
    double e_zz_yy = bra_hh * g_zzyy;
    double f_bra_ss_yz = g2_ssyz + g2_sszy;
    double f_x_yz = f_bra_sx_yz + f_bra_xs_yz;
    double f_y_yz = f_bra_sy_yz + f_bra_ys_yz;
    double f_z_yz = f_bra_sz_yz + f_bra_zs_yz;
    double f_xy_yz = f_bra_xy_yz + f_bra_yx_yz;
    double f_xz_yz = f_bra_xz_yz + f_bra_zx_yz;
    double f_yz_yz = f_bra_yz_yz + f_bra_zy_yz;
    double e_s_yz = f_bra_ss_yz + bra_h * f_bra_xx_yz + bra_h * f_bra_yy_yz + bra_h * f_bra_zz_yz;
    double e_x_yz = bra_h * f_x_yz;
    double e_y_yz = bra_h * f_y_yz;
    double e_z_yz = bra_h * f_z_yz;
    double e_xx_yz = bra_hh * f_bra_xx_yz;
    double e_xy_yz = bra_hh * f_xy_yz;
    double e_xz_yz = bra_hh * f_xz_yz;
    double e_yy_yz = bra_hh * f_bra_yy_yz;
    double e_yz_yz = bra_hh * f_yz_yz;
    double e_zz_yz = bra_hh * f_bra_zz_yz;
    double f_x_zz = g1_sxzz + g2_xszz;
    double f_y_zz = g1_syzz + g2_yszz;
    double f_z_zz = g1_szzz + g2_zszz;
    double f_xy_zz = g_xyzz + g_yxzz;
    double f_xz_zz = g_xzzz + g_zxzz;
    double f_yz_zz = g_yzzz + g_zyzz;
    double e_s_zz = g2_sszz + bra_h * g_xxzz + bra_h * g_yyzz + bra_h * g_zzzz;
    double e_x_zz = bra_h * f_x_zz;
    double e_y_zz = bra_h * f_y_zz;
    double e_z_zz = bra_h * f_z_zz;
    double e_xx_zz = bra_hh * g_xxzz;
    double e_xy_zz = bra_hh * f_xy_zz;
    double e_xz_zz = bra_hh * f_xz_zz;
    double e_yy_zz = bra_hh * g_yyzz;
    double e_yz_zz = bra_hh * f_yz_zz;
    double e_zz_zz = bra_hh * g_zzzz;
    double h_s = e_s_s + ket_h * e_s_xx + ket_h * e_s_yy + ket_h * e_s_zz;
    double h_x = e_x_s + minus_ket_h * e_s_x + ket_h * e_x_xx + ket_h * e_x_yy + ket_h * e_x_zz;
    double h_y = e_y_s + minus_ket_h * e_s_y + ket_h * e_y_xx + ket_h * e_y_yy + ket_h * e_y_zz;
    double h_z = e_z_s + minus_ket_h * e_s_z + ket_h * e_z_xx + ket_h * e_z_yy + ket_h * e_z_zz;
    double h_xx = e_xx_s + minus_ket_h * e_x_x + ket_hh * e_s_xx + ket_h * e_xx_xx + ket_h * e_xx_yy + ket_h * e_xx_zz;
    double h_xy = e_xy_s + minus_ket_h * e_y_x + minus_ket_h * e_x_y + ket_h * e_xy_xx + ket_hh * e_s_xy + ket_h * e_xy_yy + ket_h * e_xy_zz;
    double h_xz = e_xz_s + minus_ket_h * e_z_x + minus_ket_h * e_x_z + ket_h * e_xz_xx + ket_hh * e_s_xz + ket_h * e_xz_yy + ket_h * e_xz_zz;
    double h_yy = e_yy_s + minus_ket_h * e_y_y + ket_h * e_yy_xx + ket_hh * e_s_yy + ket_h * e_yy_yy + ket_h * e_yy_zz;
    double h_yz = e_yz_s + minus_ket_h * e_z_y + minus_ket_h * e_y_z + ket_h * e_yz_xx + ket_h * e_yz_yy + ket_hh * e_s_yz + ket_h * e_yz_zz;
    double h_zz = e_zz_s + minus_ket_h * e_z_z + ket_h * e_zz_xx + ket_h * e_zz_yy + ket_hh * e_s_zz + ket_h * e_zz_zz;
    double h_xxx = minus_ket_h * e_xx_x + ket_hh * e_x_xx;
    double h_xxy = minus_ket_h * e_xy_x + minus_ket_h * e_xx_y + ket_hh * e_y_xx + ket_hh * e_x_xy;
    double h_xxz = minus_ket_h * e_xz_x + minus_ket_h * e_xx_z + ket_hh * e_z_xx + ket_hh * e_x_xz;
    double h_xyy = minus_ket_h * e_yy_x + minus_ket_h * e_xy_y + ket_hh * e_y_xy + ket_hh * e_x_yy;
    double h_xyz = minus_ket_h * e_yz_x + minus_ket_h * e_xz_y + minus_ket_h * e_xy_z + ket_hh * e_z_xy + ket_hh * e_y_xz + ket_hh * e_x_yz;
    double h_xzz = minus_ket_h * e_zz_x + minus_ket_h * e_xz_z + ket_hh * e_z_xz + ket_hh * e_x_zz;
    double h_yyy = minus_ket_h * e_yy_y + ket_hh * e_y_yy;
    double h_yyz = minus_ket_h * e_yz_y + minus_ket_h * e_yy_z + ket_hh * e_z_yy + ket_hh * e_y_yz;
    double h_yzz = minus_ket_h * e_zz_y + minus_ket_h * e_yz_z + ket_hh * e_z_yz + ket_hh * e_y_zz;
    double h_zzz = minus_ket_h * e_zz_z + ket_hh * e_z_zz;
    double h_xxxx = ket_hh * e_xx_xx;
    double h_xxxy = ket_hh * e_xy_xx + ket_hh * e_xx_xy;
    double h_xxxz = ket_hh * e_xz_xx + ket_hh * e_xx_xz;
    double h_xxyy = ket_hh * e_yy_xx + ket_hh * e_xy_xy + ket_hh * e_xx_yy;
    double h_xxyz = ket_hh * e_yz_xx + ket_hh * e_xz_xy + ket_hh * e_xy_xz + ket_hh * e_xx_yz;
    double h_xxzz = ket_hh * e_zz_xx + ket_hh * e_xz_xz + ket_hh * e_xx_zz;
    double h_xyyy = ket_hh * e_yy_xy + ket_hh * e_xy_yy;
    double h_xyyz = ket_hh * e_yz_xy + ket_hh * e_yy_xz + ket_hh * e_xz_yy + ket_hh * e_xy_yz;
    double h_xyzz = ket_hh * e_zz_xy + ket_hh * e_yz_xz + ket_hh * e_xz_yz + ket_hh * e_xy_zz;
    double h_xzzz = ket_hh * e_zz_xz + ket_hh * e_xz_zz;
    double h_yyyy = ket_hh * e_yy_yy;
    double h_yyyz = ket_hh * e_yz_yy + ket_hh * e_yy_yz;
    double h_yyzz = ket_hh * e_zz_yy + ket_hh * e_yz_yz + ket_hh * e_yy_zz;
    double h_yzzz = ket_hh * e_zz_yz + ket_hh * e_yz_zz;
    double h_zzzz = ket_hh * e_zz_zz;
    double r4_s = radial[4];
    double r3_x = x * r4_s;
    double r2_xx = x * r3_x + r3_s;
    double r1_xxx = x * r2_xx + 2 * r2_x;
    double r0_xxxx = x * r1_xxx + 3 * r1_xx;
    double r3_y = y * r4_s;
    double r2_xy = x * r3_y;
    double r1_xxy = x * r2_xy + r2_y;
    double r0_xxxy = x * r1_xxy + 2 * r1_xy;
    double r3_z = z * r4_s;
    double r2_xz = x * r3_z;
    double r1_xxz = x * r2_xz + r2_z;
    double r0_xxxz = x * r1_xxz + 2 * r1_xz;
    double r2_yy = y * r3_y + r3_s;
    double r1_xyy = x * r2_yy;
    double r0_xxyy = x * r1_xyy + r1_yy;
    double r2_yz = y * r3_z;
    double r1_xyz = x * r2_yz;
    double r0_xxyz = x * r1_xyz + r1_yz;
    double r2_zz = z * r3_z + r3_s;
    double r1_xzz = x * r2_zz;
    double r0_xxzz = x * r1_xzz + r1_zz;
    double r1_yyy = y * r2_yy + 2 * r2_y;
    double r0_xyyy = x * r1_yyy;
    double r1_yyz = y * r2_yz + r2_z;
    double r0_xyyz = x * r1_yyz;
    double r1_yzz = y * r2_zz;
    double r0_xyzz = x * r1_yzz;
    double r1_zzz = z * r2_zz + 2 * r2_z;
    double r0_xzzz = x * r1_zzz;
    double r0_yyyy = y * r1_yyy + 3 * r1_yy;
    double r0_yyyz = y * r1_yyz + 2 * r1_yz;
    double r0_yyzz = y * r1_yzz + r1_zz;
    double r0_yzzz = y * r1_zzz;
    double r0_zzzz = z * r1_zzz + 3 * r1_zz;
    out->energy =
        h_s * r0_s + h_x * r0_x + h_y * r0_y + h_z * r0_z +
        h_xx * r0_xx + h_xy * r0_xy + h_xz * r0_xz + h_yy * r0_yy +
        h_yz * r0_yz + h_zz * r0_zz + h_xxx * r0_xxx + h_xxy * r0_xxy +
        h_xxz * r0_xxz + h_xyy * r0_xyy + h_xyz * r0_xyz + h_xzz * r0_xzz +
        h_yyy * r0_yyy + h_yyz * r0_yyz + h_yzz * r0_yzz + h_zzz * r0_zzz +
        h_xxxx * r0_xxxx + h_xxxy * r0_xxxy + h_xxxz * r0_xxxz + h_xxyy * r0_xxyy +
        h_xxyz * r0_xxyz + h_xxzz * r0_xxzz + h_xyyy * r0_xyyy + h_xyyz * r0_xyyz +
        h_xyzz * r0_xyzz + h_xzzz * r0_xzzz + h_yyyy * r0_yyyy + h_yyyz * r0_yyyz +
        h_yyzz * r0_yyzz + h_yzzz * r0_yzzz + h_zzzz * r0_zzzz;
    double r5_s = radial[5];
    double r4_x = x * r5_s;
    double r3_xx = x * r4_x + r4_s;
    double r2_xxx = x * r3_xx + 2 * r3_x;
    double r1_xxxx = x * r2_xxx + 3 * r2_xx;
    double r0_xxxxx = x * r1_xxxx + 4 * r1_xxx;
    double r4_y = y * r5_s;
    double r3_xy = x * r4_y;
    double r2_xxy = x * r3_xy + r3_y;
    double r1_xxxy = x * r2_xxy + 2 * r2_xy;
    double r0_xxxxy = x * r1_xxxy + 3 * r1_xxy;
    double r4_z = z * r5_s;
    double r3_xz = x * r4_z;
    double r2_xxz = x * r3_xz + r3_z;
    double r1_xxxz = x * r2_xxz + 2 * r2_xz;
    double r0_xxxxz = x * r1_xxxz + 3 * r1_xxz;
    double r3_yy = y * r4_y + r4_s;
    double r2_xyy = x * r3_yy;
    double r1_xxyy = x * r2_xyy + r2_yy;
    double r0_xxxyy = x * r1_xxyy + 2 * r1_xyy;
    double r3_yz = y * r4_z;
    double r2_xyz = x * r3_yz;
    double r1_xxyz = x * r2_xyz + r2_yz;
    double r0_xxxyz = x * r1_xxyz + 2 * r1_xyz;
    double r3_zz = z * r4_z + r4_s;
    double r2_xzz = x * r3_zz;
    double r1_xxzz = x * r2_xzz + r2_zz;
    double r0_xxxzz = x * r1_xxzz + 2 * r1_xzz;
    double r2_yyy = y * r3_yy + 2 * r3_y;
    double r1_xyyy = x * r2_yyy;
    double r0_xxyyy = x * r1_xyyy + r1_yyy;
    double r2_yyz = y * r3_yz + r3_z;
    double r1_xyyz = x * r2_yyz;
    double r0_xxyyz = x * r1_xyyz + r1_yyz;
    double r2_yzz = y * r3_zz;
    double r1_xyzz = x * r2_yzz;
    double r0_xxyzz = x * r1_xyzz + r1_yzz;
    double r2_zzz = z * r3_zz + 2 * r3_z;
    double r1_xzzz = x * r2_zzz;
    double r0_xxzzz = x * r1_xzzz + r1_zzz;
    double r1_yyyy = y * r2_yyy + 3 * r2_yy;
    double r0_xyyyy = x * r1_yyyy;
    double r1_yyyz = y * r2_yyz + 2 * r2_yz;
    double r0_xyyyz = x * r1_yyyz;
    double r1_yyzz = y * r2_yzz + r2_zz;
    double r0_xyyzz = x * r1_yyzz;
    double r1_yzzz = y * r2_zzz;
    double r0_xyzzz = x * r1_yzzz;
    double r1_zzzz = z * r2_zzz + 3 * r2_zz;
    double r0_xzzzz = x * r1_zzzz;
    out->by_distance[0] =
        h_s * r0_x + h_x * r0_xx + h_y * r0_xy + h_z * r0_xz +
        h_xx * r0_xxx + h_xy * r0_xxy + h_xz * r0_xxz + h_yy * r0_xyy +
        h_yz * r0_xyz + h_zz * r0_xzz + h_xxx * r0_xxxx + h_xxy * r0_xxxy +
        h_xxz * r0_xxxz + h_xyy * r0_xxyy + h_xyz * r0_xxyz + h_xzz * r0_xxzz +
        h_yyy * r0_xyyy + h_yyz * r0_xyyz + h_yzz * r0_xyzz + h_zzz * r0_xzzz +
        h_xxxx * r0_xxxxx + h_xxxy * r0_xxxxy + h_xxxz * r0_xxxxz + h_xxyy * r0_xxxyy +
        h_xxyz * r0_xxxyz + h_xxzz * r0_xxxzz + h_xyyy * r0_xxyyy + h_xyyz * r0_xxyyz +
        h_xyzz * r0_xxyzz + h_xzzz * r0_xxzzz + h_yyyy * r0_xyyyy + h_yyyz * r0_xyyyz +
        h_yyzz * r0_xyyzz + h_yzzz * r0_xyzzz + h_zzzz * r0_xzzzz;
    double r0_yyyyy = y * r1_yyyy + 4 * r1_yyy;
    double r0_yyyyz = y * r1_yyyz + 3 * r1_yyz;
    double r0_yyyzz = y * r1_yyzz + 2 * r1_yzz;
    double r0_yyzzz = y * r1_yzzz + r1_zzz;
    double r0_yzzzz = y * r1_zzzz;
    out->by_distance[1] =
        h_s * r0_y + h_x * r0_xy + h_y * r0_yy + h_z * r0_yz +
        h_xx * r0_xxy + h_xy * r0_xyy + h_xz * r0_xyz + h_yy * r0_yyy +
        h_yz * r0_yyz + h_zz * r0_yzz + h_xxx * r0_xxxy + h_xxy * r0_xxyy +
        h_xxz * r0_xxyz + h_xyy * r0_xyyy + h_xyz * r0_xyyz + h_xzz * r0_xyzz +
        h_yyy * r0_yyyy + h_yyz * r0_yyyz + h_yzz * r0_yyzz + h_zzz * r0_yzzz +
        h_xxxx * r0_xxxxy + h_xxxy * r0_xxxyy + h_xxxz * r0_xxxyz + h_xxyy * r0_xxyyy +
        h_xxyz * r0_xxyyz + h_xxzz * r0_xxyzz + h_xyyy * r0_xyyyy + h_xyyz * r0_xyyyz +
        h_xyzz * r0_xyyzz + h_xzzz * r0_xyzzz + h_yyyy * r0_yyyyy + h_yyyz * r0_yyyyz +
        h_yyzz * r0_yyyzz + h_yzzz * r0_yyzzz + h_zzzz * r0_yzzzz;
    double r0_zzzzz = z * r1_zzzz + 4 * r1_zzz;
    out->by_distance[2] =
        h_s * r0_z + h_x * r0_xz + h_y * r0_yz + h_z * r0_zz +
        h_xx * r0_xxz + h_xy * r0_xyz + h_xz * r0_xzz + h_yy * r0_yyz +
        h_yz * r0_yzz + h_zz * r0_zzz + h_xxx * r0_xxxz + h_xxy * r0_xxyz +
        h_xxz * r0_xxzz + h_xyy * r0_xyyz + h_xyz * r0_xyzz + h_xzz * r0_xzzz +
        h_yyy * r0_yyyz + h_yyz * r0_yyzz + h_yzz * r0_yzzz + h_zzz * r0_zzzz +
        h_xxxx * r0_xxxxz + h_xxxy * r0_xxxyz + h_xxxz * r0_xxxzz + h_xxyy * r0_xxyyz +
        h_xxyz * r0_xxyzz + h_xxzz * r0_xxzzz + h_xyyy * r0_xyyyz + h_xyyz * r0_xyyzz +
        h_xyzz * r0_xyzzz + h_xzzz * r0_xzzzz + h_yyyy * r0_yyyyz + h_yyyz * r0_yyyzz +
        h_yyzz * r0_yyzzz + h_yzzz * r0_yzzzz + h_zzzz * r0_zzzzz;
}
