package dev.firn.review.rehearsal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class AlongsideTest {
    @Test
    void theCallerGoesOnAndThenGetsTheResult() {
        CompletableFuture<String> fromCaller = new CompletableFuture<String>().orTimeout(1, TimeUnit.MINUTES);
        try (BackgroundTask<String> work = new BackgroundTask<>("test", fromCaller::join)) {
            fromCaller.complete("rows");

            assertThat(work.result()).isEqualTo("rows");
        }
    }

    @Test
    void aFailureIsThrownAsItself() {
        RuntimeException failure = new IllegalStateException("refused");
        try (BackgroundTask<String> work = new BackgroundTask<>("test", () -> {
            throw failure;
        })) {
            assertThatThrownBy(work::result).isSameAs(failure);
        }
    }

    @Test
    void closingWaitsAndDoesNotHideTheCallersOwnFailure() {
        AtomicBoolean ended = new AtomicBoolean();
        CompletableFuture<Boolean> later =
                new CompletableFuture<Boolean>().completeOnTimeout(true, 200, TimeUnit.MILLISECONDS);

        new BackgroundTask<String>("test", () -> {
                    ended.set(later.join());
                    throw new IllegalStateException("unasked");
                })
                .close();

        assertThat(ended).isTrue();
    }
}
