<!-- The simulated session, seen by an RGB-D camera in Gazebo. It takes sim.launch.xml's arguments. -->
<launch>
  <include file="$(dirname)/sim.launch.xml">
    <arg name="gazebo" value="true"/>
  </include>
</launch>
