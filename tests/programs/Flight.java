// Flight: for MILLISECONDS, one thread of each kind that Java Flight Recorder has an event for.
package com.acme;

import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;

public class Flight {
    static class Ledger {}

    static final Ledger ledger = new Ledger();
    static volatile long sum;
    static volatile Object kept;
    static volatile boolean done;

    static void spin() {
        long value = sum;
        for (int i = 0; i < 200000; i++) value = (value * 31 + i) % 1000003;
        sum = value;
    }

    static void descend(int depth) {
        if (depth > 0) descend(depth - 1);
        else spin();
    }

    static void allocate() {
        for (int i = 0; i < 100; i++) kept = new long[1000];
        kept = new String[100000][];
        LockSupport.parkNanos(ledger, 30_000_000);
    }

    static void hold() {
        synchronized (ledger) {
            sleep(30);
        }
        sleep(1);
    }

    static void sleep(long milliseconds) {
        try {
            Thread.sleep(milliseconds);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    static Runnable repeated(Runnable step) {
        return () -> {
            while (!done) step.run();
        };
    }

    static void startVirtual(Runnable task) throws Exception {
        if (Runtime.version().feature() < 21) return;
        ((Executor) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null)).execute(task);
    }

    public static void main(String[] words) throws Exception {
        new Thread(repeated(() -> spin()), "spinner \u00e9\u4e16").start();
        new Thread(repeated(() -> descend(100)), "d\u00e9ep").start();
        new Thread(repeated(Flight::allocate), "allocator").start();
        new Thread(repeated(Flight::hold), "holder").start();
        new Thread(repeated(Flight::hold), "holder").start();
        startVirtual(repeated(Flight::spin));
        sleep(Long.parseLong(words[0]));
        done = true;
    }
}
