class Echo {
    static void Main() {
        System.Console.Write(System.Console.In.ReadToEnd());
    }
}
