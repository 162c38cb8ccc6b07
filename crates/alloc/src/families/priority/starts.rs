//! Settings that a search may try first.
//!
//! They were learned from Liu's programs, which share no routine with the suite: each routine was
//! tuned on `thesis` at k = 8, 16 and 32, and of the winners, each next one here is that which
//! most lowered the geometric mean of the best count so far.

pub(super) const STARTS: &[&str] = &[
    "b=2,l=0/2,c=3,s=1,g,o,d=5,k,x=1",
    "b=1,z,t,c=1,a,k,x=2",
    "b=3,l=0/6,e,z,t,c=2,o,a,d=20,k,x=1",
    "b=1,c=3,o,n,d=20,k,x=1",
    "b=1,l=5/16,z,c=3,a,d=5,k,x=3",
    "b=4,l=5/24,z,c=3,g,o,n,k,x=1",
    "b=2,e,c=2,s=1,g,o,n,d=1,x=1",
    "b=8,l=0/6,z,c=3,s=1,a,n,d=5,x=3",
    "b=2,l=1/0,z,t,c=2,a,n,x=1",
    "b=2,l=0/2,z,c=1,s=1,g,d=5,x=1",
    "b=2,t,c=3,s=1,o,a,d=5,k,x=1",
    "b=8,l=1/6,z,t,s=1,d=20,k,x=1",
    "l=1/2,e,z,c=1,s=1,a,d=1,k,x=1",
    "b=1,e,t,s=1,a,d=1,k,x=2",
    "b=6,z,s=1,x=1",
    "b=1,e,z,t,g,d=1,k,x=1",
    "b=3,e,z,t,c=3,s=1,a,n,d=1,x=4",
    "b=1,l=0/2,e,z,c=2,o,d=1,x=2",
    "b=3,l=0/2,e,z,t,c=2,s=1,a,d=20",
    "b=2,l=13/18,e,t,c=2,s=1,a,d=20,k",
];
