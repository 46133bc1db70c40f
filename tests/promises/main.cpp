// Starts a release's program, which is in a shared object together with kinelab::sim.
namespace user {
int check_everything();
}

int main() { return user::check_everything() == 0 ? 0 : 1; }
