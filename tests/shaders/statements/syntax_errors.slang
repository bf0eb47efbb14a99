void first()
{
    int a = ; // ERROR E20001
    for (int i = 0; i < ; i++) { a++; } // ERROR E20001
    if (a > 0) { a = (1; } // ERROR E20001
}

void second()
{
    undefined_name(); // ERROR E30015
}
