/* The one message that says why something failed. The first cause wins. */
#ifndef BASE_FAULT_H
#define BASE_FAULT_H

struct fault {
	int code; /* an errno value; 0 while nothing has failed */
	char text[1024];
};

/* Each records the message and returns -1. fault_errno() appends the text of errno. */
int fault_set(struct fault *fault, int code, const char *format, ...)
	__attribute__((format(printf, 3, 4)));
int fault_errno(struct fault *fault, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
