#language slang 2026
module subtypes;

[require(sm_4_0)] interface IOld {}
[require(sm_6_0)] interface INew {}
[require(sm_4_0)] struct Modest : IOld, INew {}
[require(sm_6_0)] struct Demanding : IOld {} // ERROR E36104

interface IRunner { [require(sm_4_0)] void run(); }
struct Slow : IRunner { [require(sm_4_0)] void run() {} }
struct Fast : IRunner { [require(sm_6_0)] void run() {} } // ERROR E36104
