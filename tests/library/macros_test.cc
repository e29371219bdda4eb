// A program may have macros of the names that we use for our own.

#define RETURN_IF_ERROR(its, own) its
#define ASSIGN_OR_RETURN(its, own) own

#include <gtest/gtest.h>

#include "client/paging.h"
#include "client/remote_key.h"
#include "core/framing.h"
#include "core/verifier.h"

TEST(PublicHeaders, LeaveAProgramsMacrosAlone) {
  EXPECT_EQ(RETURN_IF_ERROR(1, 2), 1);
  EXPECT_EQ(ASSIGN_OR_RETURN(1, 2), 2);
}
