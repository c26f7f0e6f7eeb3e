#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>

static int descend(int n) {
	volatile char frame[200] = {1};
	return n ? descend(n - 1) + frame[0] : 0;
}

static void *deep(void *depth) {
	*(int *)depth = descend(100000);
	return NULL;
}

int main(void) {
	sigset_t alarm;
	sigemptyset(&alarm);
	sigaddset(&alarm, SIGALRM);
	sigprocmask(SIG_BLOCK, &alarm, NULL);
	timer_t timer;
	int fired, depth;
	if (timer_create(CLOCK_MONOTONIC, NULL, &timer) || timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = 1000000}, NULL))
		return 1;
	sigwait(&alarm, &fired);

	pthread_t thread;
	pthread_create(&thread, NULL, deep, &depth);
	pthread_join(thread, NULL);

	char word[32];
	FILE *temporary = tmpfile();
	fputs(fgets(word, sizeof word, popen("cat data.txt", "r")), temporary);
	rewind(temporary);
	printf("%d %d %d %d %s", fired, depth, descend(100000), mlock(word, 1), fgets(word, sizeof word, temporary));
}
