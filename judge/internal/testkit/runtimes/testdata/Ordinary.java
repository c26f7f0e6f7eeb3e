import java.nio.file.*;
import java.util.concurrent.*;
import java.util.stream.IntStream;

public class Ordinary {
    public static void main(String[] args) throws Exception {
        Path copy = Files.createTempDirectory("a").resolve("copy");
        Files.copy(Path.of("data.txt"), copy, StandardCopyOption.COPY_ATTRIBUTES);
        ScheduledExecutorService pool = Executors.newScheduledThreadPool(2);
        Process child = pool.schedule(() -> new ProcessBuilder("cat", copy.toString()).start(), 1, TimeUnit.MILLISECONDS).get();
        System.out.print(IntStream.range(0, 100).parallel().sum() + " " + new String(child.getInputStream().readAllBytes()));
        pool.shutdown();
    }
}
