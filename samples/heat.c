/* Heat diffusion on a plate whose rows are split over MPI ranks. Each rank runs heat.arr on its strip, with its own
 * threads, and exchanges one row with each neighbour before every step. The result is the same for any number of ranks.
 *
 *   arrayc heat.arr -o libheat.a
 *   mpicc heat.c libheat.a -I. -lm -pthread -o heat
 *   mpirun -np 2 --bind-to none -x ARRAYC_NUM_THREADS=4 ./heat plate.bin */

#include "libheat.h"

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { rows = 601, columns = 400, steps = 200 };

/* The rows `first` to `first + count` of the plate, between two rows of halo. */
typedef struct Strip {
    int first;
    int count;
    double (*cells)[columns];
} Strip;

static void stop(const char* reason) {
    fprintf(stderr, "%s\n", reason);
    MPI_Abort(MPI_COMM_WORLD, 1);
}

/* The left edge is hot, and so are some spots. Above and below the plate it is 0. */
static Strip makeStrip(int rank, int ranks) {
    const int first = rows * rank / ranks;
    const int count = rows * (rank + 1) / ranks - first;
    const Strip strip = {first, count, calloc(count + 2, sizeof(double[columns]))};
    if (strip.cells == NULL) {
        stop("there is no memory for the plate");
    }
    for (int row = 0; row < count; ++row) {
        strip.cells[row + 1][0] = 100;
        strip.cells[row + 1][1 + (first + row) * 37 % (columns - 2)] = 500;
    }
    return strip;
}

static void exchangeHalos(Strip strip, int rank, int ranks) {
    const int above = rank > 0 ? rank - 1 : MPI_PROC_NULL;
    const int below = rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL;
    MPI_Sendrecv(strip.cells[1], columns, MPI_DOUBLE, above, 0, strip.cells[strip.count + 1], columns, MPI_DOUBLE,
                 below, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Sendrecv(strip.cells[strip.count], columns, MPI_DOUBLE, below, 1, strip.cells[0], columns, MPI_DOUBLE, above, 1,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void save(Strip strip, const char* path) {
    const MPI_Offset rowBytes = sizeof(double[columns]);
    MPI_File file;
    if (MPI_File_open(MPI_COMM_WORLD, path, MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file) != MPI_SUCCESS) {
        stop("cannot open the output");
    }
    MPI_File_set_errhandler(file, MPI_ERRORS_ARE_FATAL);
    MPI_File_set_size(file, rows * rowBytes);
    MPI_File_write_at_all(file, strip.first * rowBytes, strip.cells[1], strip.count * columns, MPI_DOUBLE,
                          MPI_STATUS_IGNORE);
    MPI_File_close(&file);
}

int main(int count, char** words) {
    /* The library's workers never call MPI. */
    int provided = 0;
    MPI_Init_thread(&count, &words, MPI_THREAD_FUNNELED, &provided);
    int rank = 0;
    int ranks = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (count != 2 || ranks > rows) {
        stop("usage: heat OUTPUT, with no more ranks than the plate has rows");
    }

    Strip now = makeStrip(rank, ranks);
    Strip next = makeStrip(rank, ranks);
    double change = 0;
    for (int step = 0; step < steps; ++step) {
        exchangeHalos(now, rank, ranks);
        if (heat_step(now.count + 2, columns, now.cells[0], next.cells[0], &change) != ARRAYC_OK) {
            stop(arrayc_last_error());
        }
        const Strip older = now;
        now = next;
        next = older;
    }
    MPI_Allreduce(MPI_IN_PLACE, &change, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    if (rank == 0) {
        printf("the last step changed a cell by up to %.17g\n", change);
    }
    save(now, words[1]);
    free(now.cells);
    free(next.cells);
    MPI_Finalize();
    return 0;
}
