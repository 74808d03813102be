/* The process of a sandbox, which only waits, and of a container that has no command. That answers
   every request on port 80 and exits 0 on SIGTERM, as nginx does. With a further argument it exits after 1 s. */
#include <netinet/in.h>
#include <signal.h>
#include <unistd.h>

static void leave(int signal) { _exit(0); }

int main(int count, char **words) {
    while (count == 1) pause();
    if (count > 2) return sleep(1);
    signal(SIGTERM, leave);
    signal(SIGPIPE, SIG_IGN);
    int server = socket(AF_INET, SOCK_STREAM, 0), on = 1;
    struct sockaddr_in address = {AF_INET, htons(80)};
    setsockopt(server, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    if (bind(server, (struct sockaddr *)&address, sizeof address) || listen(server, 16)) return 1;
    for (;;) {
        static const char answer[] = "HTTP/1.0 200 OK\r\nContent-Length: 0\r\n\r\n";
        char request[4096];
        int client = accept(server, 0, 0);
        if (read(client, request, sizeof request) > 0) (void)!write(client, answer, sizeof answer - 1);
        close(client);
    }
}
