// Spin: computes in one method.
public class Spin {
    static long mix(long value) {
        for (int i = 0; i < 10000; i++) value = (value * 31 + i) % 1000003;
        return value;
    }

    public static void main(String[] words) {
        long value = 1;
        for (int i = 0; i < 30000; i++) value = mix(value);
        System.exit(value < 0 ? 1 : 0);
    }
}
