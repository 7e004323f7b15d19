/* Every workload: X(NAME) is workload_NAME and libfiotree-NAME.so. The Makefile reads this too. */
#ifndef CORE_WORKLOADS_LIST_H
#define CORE_WORKLOADS_LIST_H

#define EACH_WORKLOAD(X) \
	X(extract)       \
	X(copy)          \
	X(read)          \
	X(delete)        \
	X(spool)         \
	X(command)       \
	X(meta)          \
	X(mix)

#endif
