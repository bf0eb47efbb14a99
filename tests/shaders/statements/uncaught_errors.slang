enum Fault { Only }
int risky() throws Fault { throw Fault.Only; }
int safe() { return 1; }

void untried() throws Fault { risky(); } // ERROR E30091
void needless() throws Fault { try safe(); } // ERROR E30092
void undeclared() { try risky(); } // ERROR E30093
void mistyped() throws Fault { throw 1; } // ERROR E30093
void deferred() throws Fault { defer throw Fault.Only; } // ERROR E30093
