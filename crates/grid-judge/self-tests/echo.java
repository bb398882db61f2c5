public class Main {
    public static void main(String[] arguments) throws Exception {
        byte[] block = new byte[65536];
        for (int length; (length = System.in.read(block)) > 0;) System.out.write(block, 0, length);
        System.out.flush();
    }
}
