// usage: openmm PLUGIN [KELVIN]
// Ten steps of a box of charged dimers, with particle-mesh Ewald, on the platform of that plug-in.
#include <OpenMM.h>
#include <cstdio>
#include <cstdlib>

using namespace OpenMM;

int main(int argc, char **argv)
{
    const int side = 10;
    const double gap = 0.35, box = side * gap;
    System system;
    auto *pairs = new NonbondedForce;
    auto *bonds = new HarmonicBondForce;
    std::vector<Vec3> places;
    for (int i = 0; i < side * side * side; i++) {
        for (int half = 0; half < 2; half++) {
            system.addParticle(16);
            pairs->addParticle(half ? 0.3 : -0.3, 0.2, 0.5);
            places.push_back(Vec3(i % side, i / side % side, i / side / side) * gap +
                             Vec3(0.1 * half, 0, 0));
        }
        pairs->addException(2 * i, 2 * i + 1, 0, 1, 0);
        if (i % 2)
            bonds->addBond(2 * i, 2 * i + 1, 0.1, 1e5);
        else
            system.addConstraint(2 * i, 2 * i + 1, 0.1);
    }
    pairs->setNonbondedMethod(NonbondedForce::PME);
    system.setDefaultPeriodicBoxVectors(Vec3(box, 0, 0), Vec3(0, box, 0), Vec3(0, 0, box));
    system.addForce(pairs);
    system.addForce(bonds);
    system.addForce(new CMMotionRemover);

    LangevinMiddleIntegrator integrator(argc > 2 ? std::atof(argv[2]) : 300, 1, 0.002);
    integrator.setRandomNumberSeed(1);
    Platform::loadPluginLibrary(argv[1]);
    Platform &platform = Platform::getPlatform(Platform::getNumPlatforms() - 1);
    if (platform.getName() == "CUDA")
        platform.setPropertyDefaultValue("DeterministicForces", "true");
    Context context(system, integrator, platform);
    context.setPositions(places);
    integrator.step(10);
    State state = context.getState(State::Energy | State::Positions);
    std::printf("result %.6g %.9g\n", state.getPotentialEnergy(), state.getPositions()[7][0]);
}
