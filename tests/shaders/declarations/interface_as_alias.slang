// Only a struct can stand for another type.
interface IShape {}
struct Disc : IShape {}
struct Chosen : IShape = Disc;
interface IChosen : IShape = Disc; // ERROR E20001
