// Spends known shares of its CPU time in three methods. Usage: Shares MODE SECONDS
package com.acme;

import java.io.InputStream;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.Deflater;

public class Shares {
    static volatile long sink;
    static volatile Object kept;

    static long spin(int count) {
        long value = sink;
        for (long i = 0; i < count; i++) value = value * 6364136223846793005L + (value >>> 29);
        return value;
    }

    static void half(int count) {
        sink = spin(5 * count);
    }

    static class Order {
        void place(int count, String[] notes) {
            sink = spin(3 * count);
        }
    }

    static void fifth(int count) {
        Runnable task = () -> sink = spin(2 * count);
        task.run();
    }

    static int extra;

    // Rounds of one length could fall into step with the samples.
    public static void shares() {
        extra = (extra + 769) % 2003;
        half(1000 + extra);
        new Order().place(1000 + extra, null);
        fifth(1000 + extra);
    }

    // The same, while the collector runs.
    public static void churn() {
        for (int i = 0; i < 50; i++) shares();
        List<int[]> garbage = new ArrayList<>();
        for (int i = 0; i < 200; i++) garbage.add(new int[256]);
        kept = garbage;
    }

    static final byte[] DATA = new byte[1 << 16];

    public static void compress() {
        new java.util.Random(1).nextBytes(DATA);
        Deflater deflater = new Deflater();
        deflater.setInput(DATA);
        deflater.finish();
        while (!deflater.finished()) deflater.deflate(new byte[1 << 16]);
        deflater.end();
    }

    public static void naps() throws Exception {
        Thread.sleep(20);
    }

    public static class Tick {
        public static long run(long value) {
            for (long i = 0; i < 30000; i++) value = value * 31 + (value >>> 29);
            return value;
        }
    }

    public static class Tock {
        public static long run(long value) {
            for (long i = 0; i < 30000; i++) value = value * 37 + (value >>> 29);
            return value;
        }
    }

    static class Loader extends ClassLoader {
        Method load(String name) throws Exception {
            try (InputStream in = Shares.class.getResourceAsStream("Shares$" + name + ".class")) {
                byte[] code = in.readAllBytes();
                return defineClass(null, code, 0, code.length).getMethod("run", long.class);
            }
        }
    }

    static void tick() throws Exception {
        Method run = new Loader().load("Tick");
        for (int i = 0; i < 1000; i++) sink = (Long) run.invoke(null, sink);
    }

    static void tock() throws Exception {
        Method run = new Loader().load("Tock");
        for (int i = 0; i < 1000; i++) sink = (Long) run.invoke(null, sink);
    }

    // Unloads each class before it loads the other, so that they share addresses.
    public static void reused() throws Exception {
        tick();
        System.gc();
        tock();
        System.gc();
    }

    static long rounds;

    // A branch that was never taken makes the JVM deoptimize the frames that are running.
    static void surprise(long round) {
        for (int i = 0; i < 200; i++) {
            shares();
            if (round == 40 && i == 100) sink++;
            if (round == 80 && i == 100) kept = new Order() {};
        }
    }

    public static void deoptimized() {
        surprise(rounds++);
    }

    static void resumed() {
        for (int i = 0; i < 100; i++) {
            shares();
            Thread.yield();
        }
    }

    public static void virtual() throws Exception {
        Method start = Thread.class.getMethod("startVirtualThread", Runnable.class);
        ((Thread) start.invoke(null, (Runnable) Shares::resumed)).join();
    }

    public static void main(String[] arguments) throws Exception {
        Method work = Shares.class.getMethod(arguments[0]);
        long end = System.nanoTime() + (long) (Double.parseDouble(arguments[1]) * 1e9);
        while (System.nanoTime() < end) work.invoke(null);
    }
}
